import {
  CLIENT_LOGS,
  type ClientLog,
  type Incomplete,
  type ListRecords,
  type RequestOf,
} from '@handfast/contracts';

export type Gaps = Omit<Incomplete, 'message'>;
type Filters = Pick<RequestOf<typeof ListRecords>, 'agent' | 'connection' | 'source' | 'user'>;

const WITH_CLIENTS: Record<ClientLog, string> = { policy: 'decisions', tasks: 'reads' };

const all = (words: string[]): string => new Intl.ListFormat('en-GB').format(words);

/** Says what a list may lack, which depends on what the services that are down do for its filters. */
export function describeGaps({ down, behind }: Gaps, filters: Filters): string {
  const kinds = CLIENT_LOGS.filter((log) => down.includes(log)).map((log) => WITH_CLIENTS[log]);
  const isByClient = (filters.source ?? filters.user) !== undefined;
  return [
    down.length > 0 &&
      `The ${all(down)} ${down.length > 1 ? 'services' : 'service'} did not answer.`,
    `The newest events of ${all(behind)} may be missing.`,
    kinds.length > 0 &&
      (isByClient
        ? `A search by source or user finds no ${kinds.join(' or ')} meanwhile, however old.`
        : `The sources and users of ${all(kinds)} cannot be shown.`),
    filters.agent &&
      down.includes('registry') &&
      "Some of the registry's older records of the agent may be missing too.",
    filters.connection && down.includes('policy') && "The connection's id could not be checked.",
  ]
    .filter(Boolean)
    .join(' ');
}
