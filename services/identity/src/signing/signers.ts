import { fromMultibase, keyIdOf, signDpopProof } from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import type { Signer } from '@handfast/signing';
import { Injectable } from '@nestjs/common';
import type { Agent } from '../agents/agent.ts';
import { Agents } from '../agents/agents.ts';
import { liveKeysOf } from '../keys/key-ring.ts';
import { Owners } from '../keys/owners.ts';
import { KeyStore } from '../keys/key-store.ts';

/** Signs with a hosted identity's keys. There is no signer for a key that its owner holds. */
@Injectable()
export class Signers {
  constructor(
    private readonly agents: Agents,
    private readonly owners: Owners,
    private readonly keyStore: KeyStore,
  ) {}

  /** With the agent's current key. `publicKey` is multibase. */
  async ofAgent(did: string): Promise<(Signer & { publicKey: string }) | undefined> {
    const [key] = liveKeysOf((await this.agents.getByDid(did)).keys, new Date());
    const sign = this.keyStore.signerOf(key);
    return sign && { kid: key.kid, publicKey: key.publicKey, sign };
  }

  async dpopProofOf(
    did: string,
    request: Parameters<typeof signDpopProof>[0],
  ): Promise<string | null> {
    const signer = await this.ofAgent(did);
    const publicKey = signer && fromMultibase(signer.publicKey);
    return publicKey ? signDpopProof(request, { ...signer, publicKey }, new Date()) : null;
  }

  async ofOwner({ owner }: Agent): Promise<Signer | undefined> {
    const { did, key } = await this.owners.get(owner.name);
    if (did !== owner.did)
      throw new HandfastError('unavailable', "The owner's key has just been replaced. Try again.");
    const sign = this.keyStore.signerOf(key);
    return sign && { kid: keyIdOf(owner.did), sign };
  }
}
