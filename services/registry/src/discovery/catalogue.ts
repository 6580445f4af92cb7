import {
  audiencesOfViewer,
  isOperator,
  type Publication,
  type RegistrationStatus,
} from '@handfast/arpa';
import type { RequestOf, SearchPublications } from '@handfast/contracts';
import { decodeCursor } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { facetOf, facetsWantedBy } from '../publications/facets.ts';
import { isVisibleTo } from '../registrations/registrations.ts';

type Query = RequestOf<typeof SearchPublications>;

export interface Listed {
  agent_id: string;
  publication_id: string;
  status: RegistrationStatus;
  publication: Publication;
}

const Key = z.string().regex(/^[\x21-\x7e]*$/);
const Cursor = z.tuple([Key, Key]);

/**
 * Pages of current publications. A page walks the index of one facet in order and tests the rest,
 * so its cost follows its own size, not the registry's.
 */
@Injectable()
export class Catalogue {
  constructor(private readonly db: Kysely<Tables>) {}

  /** Gives up to one row more than the limit. */
  async page(query: Query): Promise<Listed[]> {
    const { viewer, limit } = query;
    const [agentId, publicationId] = decodeCursor(query.cursor, Cursor) ?? ['', ''];
    const after = sql<boolean>`(walk.agent_id, walk.publication_id) > (${agentId}, ${publicationId})`;
    const wanted = facetsWantedBy(query);
    // Every row is in one of the facets of each choice, so walking any one choice finds them all.
    const choices = wanted.map((facet) => [facet]);
    if (!isOperator(viewer))
      choices.push(audiencesOfViewer(viewer).map((one) => facetOf('audience', one)));
    const chosen = choices.length > 1 ? await this.sparsest(choices, after, limit) : choices[0];

    const tests = [
      isVisibleTo(viewer),
      ...wanted.filter((facet) => !chosen?.includes(facet)).map(hasFacet),
      ...searchTests(query),
    ];
    // `offset 0` keeps the planner from trading the ordered walk for a join of whole tables.
    const walk = (source: RawBuilder<unknown>): RawBuilder<unknown> => sql`(
      select walk.agent_id, walk.publication_id, found.status, found.publication
      from (${source}) as walk, lateral (
        select status, publication from publications join agents using (agent_id)
        where publication_id = walk.publication_id and ${sql.join(tests, sql` and `)} offset 0
      ) as found
      where ${after} order by 1, 2 limit ${limit + 1}
    )`;
    const sources = chosen?.map((facet) => sql`select * from facets where facet = ${facet}`) ?? [
      sql`select * from publications where ended_at is null`,
    ];
    const { rows } = await sql<Listed>`
      select distinct on (agent_id, publication_id) *
      from (${sql.join(sources.map(walk), sql` union all `)}) as walks
      order by agent_id, publication_id limit ${limit + 1}`.execute(this.db);
    return rows;
  }

  /** The choice that gets furthest in a page's worth of rows, or that has no more than that. */
  private async sparsest(
    choices: string[][],
    after: RawBuilder<boolean>,
    limit: number,
  ): Promise<string[] | undefined> {
    const { rows } = await sql<{ choice: number }>`
      select choice from unnest(
        ${choices.flatMap((facets, choice) => facets.map(() => choice))}::int[], ${choices.flat()}::uuid[]
      ) as probe (choice, facet)
      group by choice
      order by min((
        select agent_id from facets as walk where facet = probe.facet and ${after}
        order by agent_id, publication_id offset ${limit} limit 1
      )) desc nulls first, choice
      limit 1`.execute(this.db);
    return choices[rows[0]?.choice ?? 0];
  }
}

function hasFacet(facet: string): RawBuilder<boolean> {
  return sql`exists (
    select from facets
    where facet = ${facet} and agent_id = walk.agent_id and publication_id = walk.publication_id
  )`;
}

/** No index serves these, so they are for the admin API alone. */
function searchTests({ status, text }: Query): RawBuilder<boolean>[] {
  const searched = sql`concat_ws(' ', agent_id, uri, publication ->> 'name',
    publication ->> 'description', publication ->> 'skills',
    (select skill_words from snapshots where digest = publications.digest))`;
  return [
    ...(status ? [sql<boolean>`status = ${status}`] : []),
    ...(text
      ? [sql<boolean>`strpos(lower(${searched} collate "default"), lower(${text})) > 0`]
      : []),
  ];
}
