import { withEndpointFields } from '@handfast/a2a';
import {
  expiryOfRepresentation,
  fingerprintOf,
  fromMultibase,
  verifyRepresentation,
} from '@handfast/arp';
import { Handles } from '@handfast/bus';
import {
  AddHolderSignatures,
  type AgentKeys,
  GetAgentKeys,
  type RequestOf,
  RotateAgentKey,
  type StoredKey,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Sign, verifyBytes } from '@handfast/signing';
import { Controller } from '@nestjs/common';
import type { Agent } from '../agents/agent.ts';
import { Agents } from '../agents/agents.ts';
import { Addresses } from '../gateway/addresses.ts';
import { currentFormOf, partsOf } from '../keys/card-signing.ts';
import { type AgentKey, isLive, liveKeysOf } from '../keys/key-ring.ts';
import { Owners } from '../keys/owners.ts';
import { Representations } from './representations.ts';
import { isOurs, KeyStore } from '../keys/key-store.ts';

function describeKey(key: StoredKey): AgentKeys['owner'] {
  const { publicKey } = key;
  const fingerprint = fingerprintOf(publicKey) ?? '';
  return { did: `did:key:${publicKey}`, fingerprint, heldBy: isOurs(key) ? 'gateway' : 'owner' };
}

/** Stands in for a key that its owner holds, with the signatures that the owner has made. */
function replaying(key: AgentKey, signatures: string[]): Sign {
  const publicKey = fromMultibase(key.publicKey) ?? new Uint8Array();
  return async (text) => {
    const signature = signatures.find((candidate) => verifyBytes(publicKey, text, candidate));
    if (signature) return signature;
    throw new HandfastError(
      'signature_invalid',
      `That is not the present card, signed by ${key.kid}.`,
    );
  };
}

@Controller()
export class AgentKeysController {
  constructor(
    private readonly agents: Agents,
    private readonly owners: Owners,
    private readonly representations: Representations,
    private readonly addresses: Addresses,
    private readonly keyStore: KeyStore,
  ) {}

  @Handles(GetAgentKeys)
  async get({ did }: RequestOf<typeof GetAgentKeys>): Promise<AgentKeys> {
    return this.viewOf(await this.agents.getByDid(did));
  }

  @Handles(RotateAgentKey)
  async rotate({
    did,
    to,
    overlapSeconds,
    actor,
  }: RequestOf<typeof RotateAgentKey>): Promise<AgentKeys> {
    const { name, keys } = await this.agents.getByDid(did);
    if (to === undefined && !isOurs(keys[0])) {
      const message = `The owner of ${name} holds its key. Give the new one with --key FILE, or add --to-gateway.`;
      throw new HandfastError('signature_required', message);
    }
    const key = await this.keyStore.keyFor(to === 'gateway' ? undefined : to);
    const command = { type: 'Rotate', key, overlapMs: overlapSeconds * 1000 } as const;
    return this.viewOf(await this.agents.execute(name, command, actor));
  }

  @Handles(AddHolderSignatures)
  async addSignatures({
    did,
    card,
    representation,
    actor,
  }: RequestOf<typeof AddHolderSignatures>): Promise<AgentKeys> {
    const { name, owner, keys } = await this.agents.getByDid(did);
    if (representation !== undefined) {
      const claim = { agent: did, principal: owner.did };
      const { ok, reason } = await verifyRepresentation(representation, claim, {
        resolveDid: async () => {},
      });
      if (!ok)
        throw new HandfastError('signature_invalid', `The representation is refused. ${reason}`);
    }
    const key = liveKeysOf(keys, new Date()).find(({ kid }) => kid === card?.kid);
    if (card && !key)
      throw new HandfastError('signature_invalid', `${name} has no key ${card.kid}.`);
    const holder = card && key && { kid: key.kid, sign: replaying(key, card.signatures) };
    return this.viewOf(
      await this.agents.execute(name, { type: 'Sign', representation }, actor, holder),
    );
  }

  private async viewOf(agent: Agent): Promise<AgentKeys> {
    const { name, did, keys, card } = agent;
    const now = new Date();
    const current = keys.indexOf(liveKeysOf(keys, now)[0]);
    const statusOf = (key: AgentKey, index: number): AgentKeys['keys'][number]['status'] => {
      if (index <= current) return index < current ? 'next' : 'current';
      return isLive(key, now) ? 'previous' : 'retired';
    };
    const isHeld = liveKeysOf(keys, now).some((key) => !isOurs(key));
    const representation = await this.representations.of(agent);
    return {
      name,
      did,
      baseUrl: this.addresses.of(agent).baseUrl,
      owner: describeKey((await this.owners.get(agent.owner.name)).key),
      keys: keys.map((key, index) => ({
        ...describeKey(key),
        kid: key.kid,
        status: statusOf(key, index),
        retiresAt: key.retiresAt,
      })),
      cardSigned: partsOf(card).signatures.has(keys[0].kid),
      representationExpires: expiryOfRepresentation(representation ?? '')?.toISOString() ?? null,
      // The form that a holder of any release knows how to sign.
      card: isHeld ? JSON.stringify(withEndpointFields(currentFormOf(card))) : card,
    };
  }
}
