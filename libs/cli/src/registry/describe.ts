import type { Registration } from '@handfast/contracts';
import type { Output } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { columns, fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';
import { shellWord } from '../usage.ts';

export function describePublications(page: Output<'listPublications'>): string[] {
  return describePage(page, {
    headers: ['AGENT', 'STATUS', 'DISCLOSURE', 'CARD'],
    row: (item) => [
      item.agent_id,
      item.lifecycle_status,
      item.disclosure_class,
      item.agent_card_uri,
    ],
    empty: 'The registry lists no agents. `handfast agent add` publishes each agent that it adds.',
  });
}

export function describeResolved({
  agent,
  status,
  publications,
}: Output<'resolveAgent'>): string[] {
  return [
    ...fields({
      Name: agent.name,
      'Registry id': agent.agent_id,
      Status: `${status.registration} since ${formatTime(status.effective_at)}`,
      Authority: status.authority,
      Controllers: agent.controllers.join(', '),
      Version: agent.current_version,
      Description: agent.description,
    }),
    '',
    ...columns([
      ['OBSERVED', 'CARD', 'DIGEST', 'SKILLS'],
      ...publications.map((item) => [
        formatTime(item.observed_at),
        item.agent_card_uri,
        item.card_digest,
        item.skills.join(', '),
      ]),
    ]),
  ];
}

function consequenceOf({ agent_id: id, status }: Registration): string {
  if (status === 'active') return 'Its connections carry calls again.';
  const until =
    status === 'suspended'
      ? `until you run \`handfast registry restore ${shellWord(id)}\``
      : 'for good';
  return `Calls to and from it are refused ${until}.`;
}

export function describeChanged(registration: Registration): string[] {
  return [`${registration.name} is ${registration.status}.`, consequenceOf(registration)];
}
