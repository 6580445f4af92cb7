import type { Connection, Page } from '@handfast/contracts';
import { describePage } from '../admin/paging.ts';
import { fields } from '../output/table.ts';
import { formatTime, indented } from '../output/text.ts';

/** All that the owners sign, in plain words. */
export function describeTerms(terms: Connection): string[] {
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
      Obligations: obligations.join('; ') || 'none',
    }),
    '',
    'A call goes through only if one of these rules permits it and none forbids it:',
    ...terms.policies.flatMap(indented),
    ...(terms.policies.some((policy) => policy.includes('Action::"relay_to_principal"'))
      ? ['The action relay_to_principal is the sending of a plain message.']
      : []),
  ];
}

export function describeConnection(connection: Connection): string[] {
  const { connectionId, status, createdAt } = connection;
  return [
    `The connection ${connectionId}, made ${formatTime(createdAt)}, is ${status}.`,
    '',
    ...describeTerms(connection),
  ];
}

export function describeChanged({ connectionId, status }: Connection): string[] {
  const consequences: Record<Connection['status'], string> = {
    proposed: "It waits for the caller's owner to accept the invitation.",
    active: 'Calls that its terms allow go through.',
    suspended: `Calls are refused until you run \`handfast connection resume ${connectionId}\`.`,
    revoked: 'That is final: to allow calls again, start with `handfast pair propose`.',
    declined: 'To invite the peer again, start with `handfast pair propose`.',
    expired: 'To allow calls again, start with `handfast pair propose`.',
  };
  return [`The connection ${connectionId} is ${status}.`, consequences[status]];
}

export function describeConnections(page: Page<Connection>): string[] {
  return describePage(page, {
    headers: ['ID', 'STATUS', 'CALLER', 'MAY CALL', 'UNTIL'],
    row: ({ connectionId, status, audience, subject, expires }) => [
      connectionId,
      status,
      audience,
      subject,
      formatTime(expires),
    ],
    empty: 'There are no connections. Make one with `handfast pair propose`.',
  });
}
