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

/** An owner can write any team into an agreement, which must not tell it the names of their agents. */
export const isKnownCallerTo = (owners: string[] | undefined): Condition =>
  sql`(${isAmong('members.owner', owners)} or members.did in (
    select audience from connections join members as own on own.did = subject
    where ${isAmong('own.owner', owners)} and countersigner is not null
  ))`;

export async function rosterOf(
  db: Kysely<Tables>,
  isCounted: Condition,
  isNamed: Condition = sql`true`,
): Promise<Roster> {
  const { rows } = await sql<Roster>`
    select count(*)::int as count,
      coalesce((array_agg(name order by name) filter (where ${isNamed}))[1:${sql.lit(NAMES_SHOWN)}], '{}') as names
    from members where ${isCounted}`.execute(db);
  return rows[0] as Roster;
}
