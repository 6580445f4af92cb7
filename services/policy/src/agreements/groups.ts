// Conditions on the row of `members`, or of `agreements`, that is in scope.
import type { Group, Roster } from '@handfast/contracts';
import { isAmong } from '@handfast/service';
import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';

export type Condition = RawBuilder<boolean>;

const NAMES_SHOWN = 30;

export const isIn = (group: Group | undefined): Condition =>
  group
    ? sql`(members.owner = ${group.owner} and is_in_group(members, ${JSON.stringify(group)}))`
    : sql`false`;

export const hasPartyAmong = (owners: string[] | undefined): Condition =>
  sql`(${isAmong('callee_owner', owners)} or ${isAmong('caller_owner', owners)})`;

/**
 * The one rule for which agents an owner is told of, by name or in a count. It can write any team
 * into an agreement, so each way to be known takes an act of the other side: a connection that both
 * signed, an observed call, or an agreement that lets one of the owner's agents call.
 */
export function isKnownTo(
  owners: string[] | undefined,
  did: RawBuilder<unknown> = sql`members.did`,
): Condition {
  if (!owners) return sql`true`;
  const own = sql`select own.did from members as own where ${isAmong('own.owner', owners)}`;
  return sql`(${did} in (${own}) or exists (
    select from connections where audience = ${did} and subject in (${own}) and countersigner is not null
  ) or exists (
    select from connections where subject = ${did} and audience in (${own}) and countersigner is not null
  ) or exists (
    select from observed_calls where caller = ${did} and callee in (${own})
  ) or exists (
    select from members as theirs join agreements as given on given.callee_owner = theirs.owner
    where theirs.did = ${did} and ${isAmong('given.caller_owner', owners)}
      and is_in_group(theirs, given.body -> 'agents') and exists (
        select from members as own
        where own.owner = given.caller_owner and is_in_group(own, given.body -> 'peers')
      )
  ))`;
}

export const isAnothers = (team: string, owners: string[] | undefined): boolean =>
  owners !== undefined && !owners.includes(team);

/** Of those that `owners` know. */
export async function rosterOf(
  db: Kysely<Tables>,
  isWanted: Condition,
  owners: string[] | undefined,
): Promise<Roster> {
  const { rows } = await sql<Roster>`
    select count(*)::int as count,
      coalesce((array_agg(name order by name))[1:${sql.lit(NAMES_SHOWN)}], '{}') as names
    from members where ${isWanted} and ${isKnownTo(owners)}`.execute(db);
  return rows[0] as Roster;
}
