import { Bus } from '@handfast/bus';
import {
  type ActivityGroup,
  type Breakdown,
  FindHostedAgent,
  type HostedAgent,
} from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { agentFacetOf, UNDER_WAY } from '../records/facets.ts';
import { queryOf } from '../records/search.ts';

const MAX_RECORDS_READ = 1_000_000;
const LOOKUPS_AT_ONCE = 16;

interface Row {
  caller: string | null;
  callee: string;
  /** Null for allows. */
  denial: string | null;
  count: number;
  records: number;
}

/** The last member of this name, if it is text. Postgres would refuse some records as JSON. */
function textIn(bytes: RawBuilder<unknown>, member: string): RawBuilder<unknown> {
  return sql`substring(split_part(${bytes}, ${`"${member}":`}, -1) from '^"([^"]*)"')`;
}

/** Calls by owner or by caller, from the records: running counts would be a row a minute for each pair. */
@Injectable()
export class Groups {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
  ) {}

  async of(
    by: Breakdown,
    range: { from: string; until: string },
    among: string[] | undefined,
  ): Promise<{ groups: ActivityGroup[]; partial: boolean }> {
    const rows = await this.count(range, among);
    const hosted = await this.hostedAmong(
      rows.flatMap(({ caller, callee }) => [callee, caller ?? callee]),
    ).catch((error: unknown) => {
      // While identity is down a caller can go by its DID, but no call can be put down to an owner.
      if (by === 'owner' || !hasCode(error, 'unavailable')) throw error;
      return new Map<string, HostedAgent>();
    });
    const groups = new Map<string | null, ActivityGroup>();
    for (const { caller, callee, denial, count } of rows) {
      const from = hosted.get(caller ?? '');
      const name =
        (by === 'owner' ? (hosted.get(callee) ?? from)?.owner.name : (from?.name ?? caller)) ??
        null;
      const group = groups.get(name) ?? { name, calls: 0, allowed: 0, denied: 0, denials: {} };
      groups.set(name, group);
      group.calls += count;
      group[denial ? 'denied' : 'allowed'] += count;
      if (denial) group.denials[denial] = (group.denials[denial] ?? 0) + count;
    }
    return {
      groups: [...groups.values()].sort((a, b) => b.calls - a.calls),
      partial: rows.reduce((sum, { records }) => sum + records, 0) === MAX_RECORDS_READ,
    };
  }

  /** Refusals that were only counted are put down to the caller of the record that they were like. */
  private async count(range: { from: string; until: string }, among?: string[]): Promise<Row[]> {
    const facets = [['kind:decision', 'kind:count'], ...(among ? [among.map(agentFacetOf)] : [])];
    const search = { anyOf: [{ facets, ...range }] };
    const { rows } = await sql<Row>`
      with found as (${queryOf(search, ['index', 'facets', 'bytes'], 'desc', MAX_RECORDS_READ)})
      select ${textIn(sql`decided`, 'caller')} as caller, ${textIn(sql`decided`, 'callee')} as callee,
        case when 'decision:deny' = any(facets) then (
          select substr(facet, 8) from unnest(facets) as facet where starts_with(facet, 'reason:')
        ) end as denial,
        sum(coalesce((counted ->> 'count')::bigint, 1))::bigint as count, count(*) as records
      from found,
        lateral (select case when 'kind:count' = any(facets) then bytes::json -> 'data' end) as a (counted),
        lateral (select case when counted is null then bytes else coalesce((
          select bytes from records where id = (counted ->> 'like')::uuid
        ), bytes) end offset 0) as b (decided)
      where ${UNDER_WAY} <> all(facets)
      group by 1, 2, 3`.execute(this.db);
    return rows;
  }

  private async hostedAmong(dids: string[]): Promise<Map<string, HostedAgent>> {
    const [hosted, wanted] = [new Map<string, HostedAgent>(), new Set(dids).values()];
    const work = async (): Promise<void> => {
      for (const did of wanted) {
        const { agent } = await this.bus.call(FindHostedAgent, { did });
        if (agent) hosted.set(did, agent);
      }
    };
    await Promise.all(Array.from({ length: LOOKUPS_AT_ONCE }, work));
    return hosted;
  }
}
