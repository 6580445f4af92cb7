import { Handles } from '@handfast/bus';
import { ListTeams, type Page, type RequestOf, type Team } from '@handfast/contracts';
import { decodeCursor, isAmong, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import { IS_EXPLICIT } from '../agreements/pairs.ts';
import type { Tables } from '../migrations.ts';

const TIES_SHOWN = 12;

function tiesOf(own: string, other: string): RawBuilder<unknown> {
  return sql`(
    select json_build_object('count', count(*), 'first', coalesce(
      to_json((array_agg(tie order by tie.owner))[1:${sql.lit(TIES_SHOWN)}]), '[]'
    )) from (
      select ${sql.ref(other)} as owner, count(*) filter (where is_agreement) as agreements,
        count(*) filter (where not is_agreement) as connections
      from terms where ${sql.ref(own)} = teams.owner group by 1
    ) as tie
  )`;
}

@Controller()
export class TeamsController {
  constructor(private readonly db: Kysely<Tables>) {}

  @Handles(ListTeams)
  async list({ cursor, limit, owners }: RequestOf<typeof ListTeams>): Promise<Page<Team>> {
    const { rows } = await sql<Team>`
      with teams as (
        select owner, count(*) as agents from members
        where owner > ${decodeCursor(cursor, z.string()) ?? ''} and ${isAmong('owner', owners)}
        group by owner order by owner limit ${limit + 1}
      ), terms as materialized (
        select * from (
          select caller_owner, callee_owner, true as is_agreement from agreements
          -- An owner's agreement counts whether or not it fits any agent of another's, which is not theirs to learn.
          where (not ${isAmong('caller_owner', owners)}
              or exists (select from members where owner = caller_owner and is_in_group(members, body -> 'peers')))
            and exists (select from members where owner = callee_owner and is_in_group(members, body -> 'agents'))
          union all
          select caller.owner, callee.owner, false from connections
          join members as caller on caller.did = audience join members as callee on callee.did = subject
          where ${IS_EXPLICIT}
        ) as all_terms
        where array[caller_owner, callee_owner] && array(select owner from teams)
      )
      select owner, agents, ${tiesOf('caller_owner', 'callee_owner')} as "mayCall",
        ${tiesOf('callee_owner', 'caller_owner')} as "calledBy"
      from teams order by owner`.execute(this.db);
    return pageFrom(
      rows,
      limit,
      ({ owner }) => owner,
      (team) => team,
    );
  }
}
