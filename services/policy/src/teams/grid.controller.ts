import { mayAct, RegistrationStatus } from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import { type CallGrid, GetCallGrid, GRID_SIZE, type RequestOf } from '@handfast/contracts';
import { isAmong } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { type Condition, hasPartyAmong, isKnownTo } from '../agreements/groups.ts';
import { IS_EXPLICIT } from '../agreements/pairs.ts';
import type { Tables } from '../migrations.ts';
import { inForce } from '../observing/observed-cases.ts';

type Axis = CallGrid['callers'];

/** What each end of a call is named in agreements and connections. */
const CALLER = { owner: sql`caller_owner`, group: sql`body -> 'peers'`, did: sql`audience` };
const CALLEE = { owner: sql`callee_owner`, group: sql`body -> 'agents'`, did: sql`subject` };
type End = typeof CALLER & { isWanted: Condition };

const ACTING = RegistrationStatus.options.filter(mayAct);

const matches = (team: string | undefined, part = ''): Condition =>
  sql`${isAmong('members.owner', team ? [team] : undefined)} and strpos(members.name, ${part}) > 0`;

const isOn = ({ agents }: Axis, table: string): Condition =>
  isAmong(
    `${table}.name`,
    agents.map(({ name }) => name),
  );

/** Each axis is found from the agreements and connections, so only the pairs that are shown are tried. */
@Controller()
export class GridController {
  constructor(private readonly db: Kysely<Tables>) {}

  @Handles(GetCallGrid)
  async grid({ owners, ...query }: RequestOf<typeof GetCallGrid>): Promise<CallGrid> {
    const isCaller = sql<boolean>`${matches(query.callerTeam, query.caller)} and ${isKnownTo(owners)}`;
    const callee = { ...CALLEE, isWanted: matches(query.calleeTeam, query.callee) };
    const callers = await this.axisOf({ ...CALLER, isWanted: isCaller }, callee, query.row, owners);
    const shown = { ...CALLER, isWanted: isOn(callers, 'members') };
    const callees = await this.axisOf(callee, shown, query.column, owners);
    return {
      size: GRID_SIZE,
      callers,
      callees,
      cells: await this.cellsOf(callers, callees, owners),
    };
  }

  /** The agents at one end that have terms with any at the other, by team and name. */
  private async axisOf(end: End, other: End, offset: number, owners?: string[]): Promise<Axis> {
    const { rows } = await sql<Axis>`
      with reaching as materialized (
        select * from agreements where ${hasPartyAmong(owners)} and exists (
          select from members
          where owner = ${other.owner} and ${other.isWanted} and is_in_group(members, ${other.group})
        )
      ), found as (
        select name, owner, ${isAmong('owner', owners)} as "isOwn",
          did in (select agent from ${inForce(this.db).as('observed')}) as "isObserved"
        from members where ${end.isWanted} and (
          exists (select from reaching where ${end.owner} = owner and is_in_group(members, ${end.group}))
          or did in (
            select ${end.did} from connections
            join members on members.did = ${other.did} join members as this on this.did = ${end.did}
            where ${other.isWanted} and (${IS_EXPLICIT} or status = 'suspended')
              and (${isAmong('members.owner', owners)} or ${isAmong('this.owner', owners)})
          )
        )
      )
      select (select count(*) from found) as count, coalesce(json_agg(page), '[]') as agents
      from (select * from found order by owner, name limit ${GRID_SIZE} offset ${offset}) as page`.execute(
      this.db,
    );
    return rows[0] as Axis;
  }

  private async cellsOf(
    callers: Axis,
    callees: Axis,
    owners?: string[],
  ): Promise<CallGrid['cells']> {
    const { rows } = await sql<CallGrid['cells'][number]>`
      with agents as (
        select did, name, owner, ${isAmong('status', ACTING)} as may_act
        from members join registrations using (did)
      )
      select caller.name as caller, callee.name as callee, covering.name as agreement, case
          when not (caller.may_act and callee.may_act) then 'stopped'
          when is_explicit then 'connection'
          when is_suspended or is_stopped then 'stopped'
          else 'agreement'
        end as by
      from agents as caller cross join agents as callee
      left join lateral agreement_between(caller.did, callee.did) as covering on true
      cross join lateral (
        select bool_or(${IS_EXPLICIT}) as is_explicit, bool_or(stops_pair) as is_stopped,
          bool_or(status = 'suspended') as is_suspended
        from connections where audience = caller.did and subject = callee.did
      ) as held
      where ${isOn(callers, 'caller')} and ${isOn(callees, 'callee')}
        and (${isAmong('caller.owner', owners)} or ${isAmong('callee.owner', owners)})
        and (covering.name is not null or is_explicit or is_suspended)`.execute(this.db);
    return rows;
  }
}
