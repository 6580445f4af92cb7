import type { Terms } from '@handfast/arp';
import type { Connection, Page } from '@handfast/contracts';
import type { Output } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { fields } from '../output/table.ts';
import { formatTime, indented } from '../output/text.ts';

type Shown = Pick<
  Connection,
  | 'audience'
  | 'subject'
  | 'issuer'
  | 'purpose'
  | 'expires'
  | 'obligations'
  | 'policies'
  | 'replaces'
>;

export function shownOf(terms: Terms): Shown {
  return { ...terms, policies: terms.cedar_policies, replaces: terms.replaces ?? null };
}

/** All that the owners sign. `consent` says the same in plain words. */
export function describeTerms(terms: Shown, consent: string[] = []): string[] {
  const obligations = terms.obligations.map(
    ({ type, params }) => `${type} ${JSON.stringify(params)}`,
  );
  return [
    ...fields({
      Caller: terms.audience,
      'May call': terms.subject,
      'Offered by': terms.issuer,
      Purpose: terms.purpose,
      Until: formatTime(terms.expires),
      Replaces: terms.replaces ?? undefined,
      Obligations: obligations.join('; ') || 'none',
    }),
    ...(consent.length > 0
      ? ['', 'In plain words:', ...consent.flatMap((line) => indented(`- ${line}`))]
      : []),
    '',
    'A call goes through only if one of these rules permits it and none forbids it:',
    ...terms.policies.flatMap(indented),
    ...(terms.policies.some((policy) => policy.includes('Action::"relay_to_principal"'))
      ? ['The action relay_to_principal is the sending of a plain message.']
      : []),
  ];
}

export function describeUnconfirmed({ unconfirmedOwner: owner }: Connection): string[] {
  if (!owner) return [];
  return [
    "The partner's owner has a NEW KEY, for which the old one has not vouched.",
    `Compare it with what they tell you by another route: ${owner.fingerprint ?? owner.did}`,
  ];
}

function describeSchedule({ renew, renewsAt, partner, subject, kind }: Connection): string {
  if (renew === 'manual') return 'renews itself when it is used after its expiry';
  if (kind === 'remote' && partner === subject)
    return "accepts the partner's renewals of the same terms";
  const when = renewsAt ? `at ${formatTime(renewsAt)}` : 'while it is active';
  return kind === 'remote' ? `offers the partner a renewal ${when}` : `renews itself ${when}`;
}

export function describeRenewal(connection: Connection): string {
  const { renew, agreement, ownKeyHolders } = connection;
  if (renew === 'manual' && !agreement) return 'is renewed only by a person';
  if (!ownKeyHolders)
    return `${describeSchedule(connection)}, unless an owner has taken its key (the identity service did not answer)`;
  const [holder] = ownKeyHolders;
  return holder
    ? `cannot renew itself, since the owner of ${holder} holds its own key`
    : describeSchedule(connection);
}

export function describeRotated(rotated: Output<'rotateConnection'>): string[] {
  const { connectionId, replaces, status, bearer, invitation, delivery } = rotated;
  const retired = `The bearer of ${replaces} is retired, and its work goes on.`;
  if (bearer) return [retired, `${connectionId} is ${status}. Its bearer is:`, '', bearer];
  if (status !== 'proposed')
    return [
      retired,
      `${connectionId} is ${status}. The caller's owner gets its bearer with \`handfast connection token\`.`,
    ];
  if (!invitation) return [retired, `${connectionId} waits in the partner's inbox.`];
  const problem = delivery ? `It is being tried again. ${delivery.problem}` : 'It has no gateway.';
  return [
    retired,
    `The offer of ${connectionId} has not reached the partner. ${problem}`,
    'Its owner can accept this:',
    '',
    invitation,
  ];
}

const isSetToRenew = ({ renew, agreement, status }: Connection): boolean =>
  (renew === 'auto' || Boolean(agreement)) && status !== 'revoked';

export function describeConnection(connection: Output<'showConnection'>): string[] {
  const { connectionId, status, createdAt, suspendedBy, partnerInformed, partnerProblem } =
    connection;
  const { barredAgent } = connection;
  const bearerEnd = connection.bearerRetiredAt ?? connection.overlapUntil;
  const us = connection.suspendedByAdmin ? 'an admin or a responder here' : 'us';
  const owed = `has not acknowledged our last change; it is being tried again. ${partnerProblem ?? ''}`;
  return [
    `The connection ${connectionId}, made ${formatTime(createdAt)}, is ${status}.`,
    ...describeUnconfirmed(connection),
    ...fields({
      'Suspended by': suspendedBy
        .map((side) => (side === 'owner' ? us : 'the partner'))
        .join(' and '),
      'Calls refused':
        barredAgent && `the registry bars ${barredAgent.did}, which is ${barredAgent.status}`,
      Reason: connection.reason ?? undefined,
      Agreement: connection.agreement ?? undefined,
      Line: connection.line === connectionId ? undefined : connection.line,
      Renewal: isSetToRenew(connection) ? describeRenewal(connection) : undefined,
      'Bearer works until': bearerEnd ? formatTime(bearerEnd) : undefined,
      'Accepted by': connection.countersigner ?? undefined,
      Partner: partnerInformed === false ? owed : undefined,
    }),
    '',
    ...describeTerms(connection),
  ];
}

export function describeChanged({
  connectionId,
  status,
  suspendedBy,
  partnerInformed,
}: Connection): string[] {
  const consequences: Record<Connection['status'], string> = {
    proposed: "It waits for the caller's owner to accept the invitation.",
    active: 'Calls that its terms allow go through.',
    suspended: suspendedBy.includes('owner')
      ? `Calls are refused until you run \`handfast connection resume ${connectionId}\`.`
      : 'Calls are refused until the partner resumes it too.',
    revoked: 'That is final: to allow calls again, start with `handfast pair propose`.',
    declined: 'To invite the peer again, start with `handfast pair propose`.',
    expired: 'To allow calls again, start with `handfast pair renew`.',
  };
  return [
    `The connection ${connectionId} is ${status}.`,
    consequences[status],
    ...(partnerInformed === false
      ? ["That holds here now. The partner's gateway is still being told."]
      : []),
  ];
}

function describeEnd(connection: Connection): string {
  const { expires, agreement, ownKeyHolders } = connection;
  const until = formatTime(expires);
  if (!isSetToRenew(connection) || !ownKeyHolders) return until;
  if (ownKeyHolders.length > 0) return `${until}, cannot renew itself`;
  return agreement ? 'renews itself' : until;
}

export function describeConnections(page: Page<Connection>): string[] {
  return describePage(page, {
    headers: ['ID', 'STATUS', 'CALLER', 'MAY CALL', 'UNTIL'],
    row: (connection) => [
      connection.connectionId,
      connection.barredAgent ? `${connection.status}, blocked` : connection.status,
      connection.audience,
      connection.subject,
      describeEnd(connection),
    ],
    empty: 'No connections were found. Make one with `handfast pair propose`.',
  });
}
