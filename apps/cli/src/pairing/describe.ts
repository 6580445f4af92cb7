import type { Delivery, InboxItem, Page, PartyReport } from '@handfast/contracts';
import type { Output } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { describeTerms } from '../connections/describe.ts';
import { fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';
import { shellWord } from '../usage.ts';

export interface Accepted {
  connectionId: string;
  subject: string;
  audience: string;
  bearer: string;
  baseUrl: string | null;
  delivery: Delivery;
  grantBack?: Output<'proposeConnection'>;
}

const CARDS: Record<PartyReport['card'], string> = {
  verified: "signed by the agent's key",
  unsigned: 'NOT SIGNED',
  invalid: 'DOES NOT VERIFY',
  absent: 'none',
};

const OWNERSHIP: Record<PartyReport['representation'], string> = {
  verified: 'who vouches for it',
  self: 'the agent itself',
  invalid: 'WHOSE WORD FOR IT DOES NOT VERIFY',
  absent: 'WHO HAS NOT VOUCHED FOR IT',
};

export function describeParty({
  did,
  name,
  card,
  isPrivate,
  fingerprints,
  owner,
  representation,
}: PartyReport): string[] {
  return fields({
    Agent: did,
    'Calls itself': name ?? undefined,
    Card: isPrivate ? 'private' : CARDS[card],
    "Agent's key": fingerprints.join(', '),
    Owner: owner ? `${owner.did}, ${OWNERSHIP[representation]}` : 'none',
    "Owner's key": owner?.fingerprints.join(', '),
  });
}

export function describeProposed(proposed: Output<'proposeConnection'>): string[] {
  const { connectionId, invitation, isSecret, delivery, hasRuntime } = proposed;
  const sent = delivery?.delivered
    ? "The invitation is in the inbox of the caller's gateway."
    : `The invitation could not be sent, so pass it on yourself. ${delivery?.problem}`;
  return [
    `Proposed the connection ${connectionId}.`,
    '',
    ...describeTerms(proposed),
    '',
    ...(hasRuntime ? [] : ['The agent has no runtime, so every call fails until it has one.']),
    ...(delivery ? [sent] : []),
    isSecret
      ? 'One owner has both agents, so the invitation is as secret as the bearer. Next, accept it:'
      : "Next, the caller's owner accepts the invitation:",
    `  handfast pair accept ${shellWord(invitation)}`,
  ];
}

export function describeAccepted({
  connectionId,
  audience,
  subject,
  bearer,
  baseUrl,
  delivery,
  grantBack,
}: Accepted): string[] {
  const pasteBack = [
    `Its proposer has not been told. ${delivery?.problem}`,
    'Calls are refused until it is. Send its owner the bearer below, privately, for:',
    '  handfast pair complete BEARER',
  ];
  return [
    `Accepted the connection ${connectionId}, on which ${audience} calls ${subject}.`,
    ...(delivery?.delivered === false ? pasteBack : []),
    '',
    `Next, give an A2A client the base URL ${baseUrl} and this header, which is a secret:`,
    `  Authorization: Bearer ${bearer}`,
    '',
    audience.startsWith('did:key:')
      ? 'For the bearer again, accept the same invitation again.'
      : `The bearer again:  handfast connection token ${connectionId}`,
    ...(grantBack ? ['', ...describeProposed(grantBack)] : []),
  ];
}

export function describeRequested({ statusUrl }: Output<'requestPairing'>): string[] {
  return [
    "The request waits for the peer's owner. Once they have answered:",
    `  handfast pair accept ${shellWord(statusUrl ?? 'INVITATION')}`,
  ];
}

export function describeInbox(page: Page<InboxItem>): string[] {
  const lines = describePage(page, {
    headers: ['ID', 'RECEIVED', 'FOR', 'FROM', 'SCOPES', 'NOTE'],
    row: ({ id, kind, receivedAt, agent, from, scopes, note }) => [
      id,
      formatTime(receivedAt),
      agent,
      kind === 'request' ? `${from} (unproved)` : from,
      scopes.join(' ') || '-',
      note,
    ],
    empty: 'Nothing is waiting.',
  });
  const advice = 'Answer a request with `pair invite ID`, and an invitation with `pair accept ID`.';
  return page.items.length > 0 ? [...lines, '', advice] : lines;
}
