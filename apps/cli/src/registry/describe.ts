import type { Compatibility } from '@handfast/arpa';
import type { Observation, Registration } from '@handfast/contracts';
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
    empty:
      'No card is listed. `handfast agent add` and `handfast registry publish` each publish one.',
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
      Restrictions: status.restrictions?.join(', '),
      Controllers: agent.controllers.join(', '),
      Version: agent.current_version,
      Description: agent.description,
    }),
    '',
    ...columns([
      ['OBSERVED', 'DISCLOSURE', 'CARD', 'DIGEST', 'SKILLS'],
      ...publications.map((item) => [
        formatTime(item.observed_at),
        item.disclosure_class,
        item.agent_card_uri,
        item.card_digest,
        item.skills.join(', '),
      ]),
    ]),
  ];
}

function consequenceOf({ agent_id: id, status }: Registration): string {
  if (status === 'active') return 'Its connections carry calls again.';
  if (status === 'restricted') return 'It takes part in the calls that its restrictions allow.';
  if (['revoked', 'retired', 'superseded'].includes(status))
    return 'Calls to and from it are refused.';
  const until =
    status === 'suspended'
      ? `until you run \`handfast registry restore ${shellWord(id)}\``
      : 'while it is so';
  return `Calls to and from it are refused ${until}.`;
}

export function describeChanged(registration: Registration): string[] {
  return [`${registration.name} is ${registration.status}.`, consequenceOf(registration)];
}

export function describeCompatibility({ classification, changes }: Compatibility): string[] {
  const rows = changes.map(({ kind, path, detail }) => [kind, path, detail]);
  return [`The change is ${classification}.`, ...columns(rows).map((line) => `  ${line}`)];
}

function describeObservation(observed: Observation): string[] {
  const { signature, lastCheck, compatibility, publication } = observed;
  return [
    ...fields({
      Publication: publication.publication_id,
      Agent: `${publication.agent_id} (${publication.lifecycle_status})`,
      Card: publication.agent_card_uri,
      Digest: publication.card_digest,
      Observed: `${formatTime(publication.observed_at)} (${observed.provenance})`,
      Ended: observed.endedAt ? formatTime(observed.endedAt) : undefined,
      Disclosure: [publication.disclosure_class, observed.tenant].join(' ').trim(),
      Signature: [signature.outcome, signature.kid].join(' ').trim(),
      'Last check': lastCheck
        ? `${formatTime(lastCheck.time)} ${lastCheck.failure ?? ''}`
        : undefined,
    }),
    ...observed.warnings.map((warning) => `Warning: ${warning}`),
    ...(compatibility ? describeCompatibility(compatibility) : []),
  ];
}

export function describePublished(
  published: Output<'publishCard'>,
  observed: Observation | undefined,
): string[] {
  return [
    `The card of ${published.agent_id} is published. That grants the agent nothing.`,
    ...(observed ? ['', ...describeObservation(observed)] : []),
  ];
}

export function describeHistory({
  items,
  next_cursor: cursor,
}: Output<'listObservations'>): string[] {
  if (items.length === 0) return ['No card of this agent has been published.'];
  const lines = items.flatMap((item) => ['', ...describeObservation(item)]).slice(1);
  return cursor === null
    ? lines
    : [...lines, '', `There are more: add --cursor ${shellWord(cursor)}`];
}

export function describeFound(page: Output<'searchPublications'>): string[] {
  return describePage(page, {
    headers: ['AGENT', 'STATUS', 'DISCLOSURE', 'SIGNATURE', 'NAME'],
    row: ({ publication: item, signature, name }) => [
      item.agent_id,
      item.lifecycle_status,
      item.disclosure_class,
      signature.outcome,
      name,
    ],
    empty: 'No card matches.',
  });
}

export function describeEvents({ events }: Output<'listRegistryEvents'>): string[] {
  if (events.length === 0) return ['There are no such events.'];
  return columns([
    ['SEQUENCE', 'TIME', 'EVENT', 'REASON', 'AGENT'],
    ...events.map((event) => [
      `${event.sequence}`,
      formatTime(event.occurred_at),
      event.event_type,
      event.reason_code,
      event.subject,
    ]),
  ]);
}
