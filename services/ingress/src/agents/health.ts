import type { Bus } from '@handfast/bus';
import {
  GetRuntimeHealth,
  type HostedAgent,
  ListHostedAgents,
  MAX_PAGE_SIZE,
  type Page,
  type RequestOf,
  type RuntimeHealth,
} from '@handfast/contracts';
import { pageFrom } from '@handfast/service';

const SEARCH_PAGE_SIZE = 200;

/** One that only makes calls has no health. */
export type Examined = HostedAgent & { health?: RuntimeHealth };

export async function withHealth(bus: Bus, hosted: HostedAgent[]): Promise<Examined[]> {
  const agents = hosted.flatMap(({ did, runtime }) => (runtime ? { did, kind: runtime.kind } : []));
  const found = await bus.call(GetRuntimeHealth, { agents });
  const byDid = new Map(agents.map(({ did }, index) => [did, found[index]]));
  return hosted.map((agent) => ({ ...agent, health: byDid.get(agent.did) }));
}

/** Health is not identity's to filter by, so its pages are read until this one is full. */
export async function pageWithHealth(
  bus: Bus,
  { limit, cursor, ...filter }: RequestOf<typeof ListHostedAgents>,
  isWanted: (agent: Examined) => boolean,
): Promise<Page<Examined>> {
  const found: Examined[] = [];
  let size = Math.min(limit + 1, MAX_PAGE_SIZE);
  do {
    const page = await bus.call(ListHostedAgents, { ...filter, limit: size, cursor });
    found.push(...(await withHealth(bus, page.items)).filter(isWanted));
    cursor = page.next_cursor ?? undefined;
    size = SEARCH_PAGE_SIZE;
  } while (cursor && found.length <= limit);
  // The cursor is a name, as identity's own is.
  return pageFrom(
    found,
    limit,
    ({ name }) => name,
    (agent) => agent,
  );
}
