import {
  fingerprintOf,
  type RevocationList,
  signedTextOf,
  signStatement,
  verifySignature,
} from '@handfast/arp';
import { Handles } from '@handfast/bus';
import {
  type ReplyOf,
  type RequestOf,
  SignNotice,
  SignRevocations,
  SignTerms,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import type { Signer } from '@handfast/signing';
import { Controller } from '@nestjs/common';
import type { Agent } from '../agents/agent.ts';
import { Agents } from '../agents/agents.ts';
import { isLive } from '../keys/key-ring.ts';
import { Signers } from './signers.ts';

/** What is signed in an owner's name. */
@Controller()
export class KeysController {
  constructor(
    private readonly agents: Agents,
    private readonly signers: Signers,
  ) {}

  @Handles(SignTerms)
  async signTerms({
    terms,
    as,
    signature,
  }: RequestOf<typeof SignTerms>): Promise<ReplyOf<typeof SignTerms>> {
    const agent = await this.agents.getByDid(terms[as]);
    const [principal, text] = [agent.owner.did, signedTextOf(terms)];
    if (signature !== undefined) {
      const { ok } = await verifySignature(principal, text, { value: signature }, async () => {});
      if (ok) return { principal, signature };
      throw new HandfastError(
        'signature_invalid',
        `These terms were not signed by ${principal}, the owner of ${agent.name}.`,
      );
    }
    const signer = await this.signers.ofOwner(agent);
    if (signer) return { principal, signature: await signer.sign(text) };
    throw new HandfastError(
      'signature_required',
      `The owner of ${agent.name} holds its own key. Sign with --key FILE.`,
    );
  }

  @Handles(SignNotice)
  async signNotice({ notice }: RequestOf<typeof SignNotice>): Promise<ReplyOf<typeof SignNotice>> {
    const agent = await this.agents.getByDid(notice.from);
    return { notice: await this.speakFor(agent, (signer) => signStatement(notice, signer)) };
  }

  @Handles(SignRevocations)
  async signRevocations({
    did,
    revocations: connections,
  }: RequestOf<typeof SignRevocations>): Promise<ReplyOf<typeof SignRevocations>> {
    const agent = await this.agents.getByDid(did);
    const retired = agent.keys
      .filter((key) => !isLive(key, new Date()))
      .map(({ publicKey, retiresAt }) => ({
        type: 'key',
        fingerprint: fingerprintOf(publicKey),
        revoked_at: retiresAt ?? '',
        reason: 'rotated',
      }));
    const revocations = [...connections, ...retired];
    const list: RevocationList = {
      issuer: agent.owner.did,
      updated_at: revocations.reduce(
        (last, { revoked_at: at }) => (at > last ? at : last),
        agent.createdAt,
      ),
      revocations,
    };
    const signed = await this.speakFor(agent, (signer) => signStatement(list, signer));
    return { body: JSON.stringify(signed ?? list) };
  }

  /** Stopping calls must not wait for an owner who holds the key, or for Vault: the agent's stands in. */
  private async speakFor<Signed>(
    agent: Agent,
    sign: (signer: Signer) => Promise<Signed>,
  ): Promise<Signed | null> {
    // A partner may know the owner by an earlier key, but takes the agent's word at any time.
    const standIn = agent.ownerChanges?.length && (await this.signers.ofAgent(agent.did));
    if (standIn) return sign(standIn);
    const owner = await this.signers.ofOwner(agent);
    try {
      if (owner) return await sign(owner);
    } catch (error) {
      if (!hasCode(error, 'unavailable')) throw error;
    }
    const own = await this.signers.ofAgent(agent.did);
    return own ? sign(own) : null;
  }
}
