// What a partner with no gateway does. Its identity is a did:key, which is its own owner.
import { parseJson } from '@handfast/a2a';
import * as arp from '@handfast/arp';
import type { Review } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { describeObligations } from '@handfast/obligations';
import type { GuardedClient } from '@handfast/outbound';
import {
  assertFitToPair,
  fetchDocument,
  fetchPublished,
  PartnerHost,
  reportOn,
} from '@handfast/outbound/partners';
import { z } from 'zod';
import type { HeldKey } from '../keys/key-file.ts';
import { mirrorSuffix, online } from '../online.ts';
import { UsageError } from '../usage.ts';
import type { Accepted } from './describe.ts';

export type Findings = Pick<Review, 'connectionId' | 'consent' | 'parties'> & {
  isNewOwner?: boolean;
};

const Answer = z.object({ status: z.string(), invitation: z.string().nullable() });

async function find(
  client: GuardedClient,
  did: string,
): Promise<{ document: arp.DidDocument; host: PartnerHost }> {
  const { document, baseUrl, failure } = await fetchDocument(client, did, mirrorSuffix());
  if (document && baseUrl) return { document, host: new PartnerHost(client, baseUrl) };
  throw new HandfastError('did_unresolved', failure?.message ?? `${did} cannot be resolved.`);
}

function assertInvited(
  { audience }: arp.Proposal,
  key: HeldKey | undefined,
): asserts key is HeldKey {
  if (!key)
    throw new UsageError(`The invitation is for ${audience}. Give its key with --key FILE.`);
  if (key.did !== audience)
    throw new HandfastError(
      'signature_invalid',
      `The invitation is for ${audience}, and that key is ${key.did}.`,
    );
}

export function isFor({ audience }: arp.Proposal): boolean {
  return audience.startsWith('did:key:');
}

export function post(peer: string, message: arp.PairingMessage): Promise<arp.Acknowledgement> {
  return online(async (client) => (await find(client, peer)).host.post(message));
}

export function review(proposal: arp.Proposal): Promise<Findings> {
  return online(async (client) => {
    const { document, host } = await find(client, proposal.subject);
    const resolveDid: arp.ResolveDid = async (did) =>
      did === document.id ? document : (await find(client, did)).document;
    const catalog = await host.catalogFor(proposal.scope_selections);
    const { ok, reason } = await arp.checkBeforeCountersigning(proposal, catalog, { resolveDid });
    const own = arp.resolveDidKey(proposal.audience);
    if (!ok || !own)
      throw new HandfastError(
        'invitation_invalid',
        `The invitation is refused. ${reason ?? 'It is for no Ed25519 key.'}`,
      );
    const subject = await reportOn(await fetchPublished(document, host), resolveDid);
    assertFitToPair(subject, 'callee');
    return {
      connectionId: proposal.connection_id,
      consent: [
        ...arp.consentOf(proposal.scope_selections, catalog, arp.BUILT_IN_CATALOG),
        ...describeObligations(proposal.obligations, 'elsewhere'),
      ],
      parties: { subject, audience: await reportOn({ document: own }, resolveDid) },
    };
  });
}

/** Signatures are deterministic, so accepting again gives the same bearer. */
export async function accept(proposal: arp.Proposal, key: HeldKey | undefined): Promise<Accepted> {
  assertInvited(proposal, key);
  const { connectionId, parties } = await review(proposal);
  const signature = await key.sign(arp.signedTextOf(arp.termsOf(proposal)));
  const bearer = arp.encodeBearer(arp.tokenOf(arp.withSignature(proposal, key.did, signature)));
  const { subject, audience } = proposal;
  const delivery = await post(subject, { type: 'acceptance', acceptance: bearer }).then(
    () => ({ delivered: true }),
    (error: unknown) => {
      if (!(error instanceof HandfastError) || hasCode(error, 'connection_state')) throw error;
      return { delivered: false, problem: (error as HandfastError).message };
    },
  );
  return { connectionId, subject, audience, bearer, baseUrl: parties.subject.baseUrl, delivery };
}

/** With nothing stored to count by, the clock orders this key's notices. */
export async function notify(
  notice: Pick<arp.Notice, 'connection_id' | 'to' | 'state' | 'reason'>,
  key: HeldKey,
): Promise<void> {
  const whole = {
    format: 'handfast-notice-v1',
    ...notice,
    from: key.did,
    sequence: Date.now(),
  } as const;
  await post(notice.to, { type: 'notice', notice: await arp.signStatement(whole, key) });
}

export async function decline(
  proposal: arp.Proposal,
  key: HeldKey | undefined,
): Promise<{ connectionId: string; status: string }> {
  assertInvited(proposal, key);
  const { connection_id, subject: to } = proposal;
  await notify({ connection_id, to, state: 'revoked', reason: 'declined' }, key);
  return { connectionId: connection_id, status: 'declined' };
}

/** The invitation with which an owner has answered a request. */
export async function fetchAnswer(statusUrl: string): Promise<string> {
  const body = await online((client) => new PartnerHost(client, statusUrl).fetch(statusUrl));
  const answer = body && Answer.safeParse(parseJson(body)).data;
  if (answer?.invitation) return answer.invitation;
  if (answer?.status === 'answered')
    throw new HandfastError(
      'not_found',
      'The request is answered. One owner has both agents, so the invitation is a secret, and only that owner was given it.',
    );
  const why =
    answer?.status === 'waiting' ? 'still waits for the owner' : 'was dismissed, or has expired';
  throw new HandfastError('not_found', `There is no invitation: the request ${why}.`);
}
