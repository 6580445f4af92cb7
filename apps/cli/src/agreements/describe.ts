import type { Agreement, Group, Page } from '@handfast/contracts';
import { describePage } from '../admin/paging.ts';
import { describeLabels } from '../agents/labels.ts';
import { fields } from '../output/table.ts';
import { formatTime, indented } from '../output/text.ts';

const DAY_SECONDS = 86_400;

function describeGroup({ owner, names, labels }: Group): string {
  const narrowed = [names?.join(', '), describeLabels(labels)].filter(Boolean);
  return narrowed.length > 0 ? `${owner} (${narrowed.join('; ')})` : owner;
}

export function describeAgreement(agreement: Agreement & { connections?: number }): string[] {
  const { name, version, scopes, policy, obligations, lifetimeSeconds: seconds } = agreement;
  if (!agreement.inForce) return [`The agreement ${name} is removed, and allows no more calls.`];
  const byDefault = policy === undefined ? 'a2a.converse' : 'none';
  return [
    `Version ${version} of the agreement ${name} is in force.`,
    ...fields({
      Callers: describeGroup(agreement.peers),
      'May call': describeGroup(agreement.agents),
      Purpose: agreement.purpose,
      Scopes: scopes.map(({ id }) => id).join(', ') || byDefault,
      Obligations:
        obligations.map(({ type, params }) => `${type} ${JSON.stringify(params)}`).join('; ') ||
        'none',
      'Renewed after': seconds % DAY_SECONDS === 0 ? `${seconds / DAY_SECONDS} d` : `${seconds} s`,
      Connections: agreement.connections?.toString(),
      Set: `${formatTime(agreement.setAt)} by ${agreement.setBy}`,
    }),
    ...(policy === undefined ? [] : ['', ...indented(policy.trimEnd())]),
  ];
}

export function describeAgreements(page: Page<Agreement>): string[] {
  return describePage(page, {
    headers: ['NAME', 'VERSION', 'CALLERS', 'MAY CALL', 'SET'],
    row: ({ name, version, peers, agents, setAt }) => [
      name,
      `${version}`,
      describeGroup(peers),
      describeGroup(agents),
      formatTime(setAt),
    ],
    empty: 'There are no agreements. Add one with `handfast agreement set`.',
  });
}
