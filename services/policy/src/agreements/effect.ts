// What setting or removing an agreement would do to the agents that there are now.
import type { AgreementEffect, AgreementTerms, Group } from '@handfast/contracts';
import { overLimit } from '@handfast/errors';
import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { inForce } from '../observing/observed-cases.ts';
import { type Condition, isAnothers, isIn, isKnownTo, rosterOf } from './groups.ts';
import { IS_EXPLICIT } from './pairs.ts';

interface Change {
  name: string;
  was?: AgreementTerms;
  will?: AgreementTerms;
}

type Side = 'agents' | 'peers';
type Moves = Pick<AgreementEffect, 'pairs' | 'exempt' | 'warnings'>;
type Tally = Moves['pairs'][number] & { exempt: number };

const MAX_KINDS_OF_PAIR = 1_000_000;
const MOVES_SHOWN = 30;
const ANY: Condition = sql`true`;

/** The other agreements between the same teams, in the order in which they apply. */
function rivalsOf({ name, was, will }: Change): RawBuilder<unknown> {
  const teams = [was, will].flatMap((terms) =>
    terms ? sql`(${terms.agents.owner}, ${terms.peers.owner})` : [],
  );
  return sql`
    select row_number() over (order by name) as place, name, body -> 'agents' as agents, body -> 'peers' as peers,
      callee_owner as agents_owner, caller_owner as peers_owner
    from agreements
    where name <> ${name} and ${teams.length > 0 ? sql`(callee_owner, caller_owner) in (${sql.join(teams)})` : sql`false`}`;
}

/**
 * Agents that are in the same groups fare alike, so two teams of 1,000 are not a million pairs to try.
 * `others` has a bit for each rival, so that one operation finds those which cover a pair.
 */
function kindsOf(side: Side, { was, will }: Change, isCounted = ANY): RawBuilder<unknown> {
  const [before, after] = [isIn(was?.[side]), isIn(will?.[side])];
  return sql`
    select row_number() over () as kind, count(*) as size, array_agg(did) as dids, was, will, others
    from (
      select did, ${before} as was, ${after} as will, array_to_string(array(
        select case when ${sql.ref(`${side}_owner`)} = members.owner and is_in_group(members, ${sql.ref(side)})
          then '1' else '0' end
        from rivals order by place
      ), '')::varbit as others
      from members where (${before} or ${after}) and ${isCounted}
    ) as agents group by was, will, others`;
}

/** Pairs that gain or lose their terms come first, so that no cut hides them. */
function rankOf({ from, to }: Tally): number {
  if (from === null || to === null) return 0;
  return from === to ? 2 : 1;
}

async function movesOf(db: Kysely<Tables>, change: Change, isCaller: Condition): Promise<Moves> {
  const { rows: results } = await sql<{ count: number; rows: Tally[] }>`
    with rivals as materialized (${rivalsOf(change)}),
    callers as (${kindsOf('peers', change, isCaller)}), callees as (${kindsOf('agents', change)}),
    work as (select (select count(*) from callers) * (select count(*) from callees) as count),
    caller as (select kind, unnest(dids) as did from callers),
    callee as (select kind, unnest(dids) as did from callees),
    special as (
      select caller.kind as caller_kind, callee.kind as callee_kind, sum(itself)::int as itself,
        count(*) filter (where is_exempt)::int as exempt,
        count(*) filter (where is_held and not is_exempt)::int as held
      from (
        select audience, subject, 0 as itself, bool_or(stops_pair or ${IS_EXPLICIT}) as is_exempt,
          bool_or(agreement is not null and status = 'active') as is_held
        from connections where subject in (select did from callee) group by audience, subject
        union all select did, did, 1, false, false from callee
      ) as pair
      join caller on caller.did = audience join callee on callee.did = subject group by 1, 2
    ),
    fates as (
      select a.was and b.was as was, a.will and b.will as will,
        case when bit_count(a.others & b.others) > 0 then position(B'1' in a.others & b.others) end as place,
        sum(a.size * b.size - coalesce(itself + exempt, 0)) as count, sum(held) as held, sum(exempt) as exempt
      from callers as a join callees as b on a.was and b.was or a.will and b.will
      left join special on caller_kind = a.kind and callee_kind = b.kind
      where (select count from work) <= ${MAX_KINDS_OF_PAIR} group by 1, 2, 3
    ),
    tallies as (
      -- As in agreement_between, the first by name applies.
      select least(name, case when was then ${change.name} end) as "from",
        least(name, case when will then ${change.name} end) as "to",
        sum(count) as count, coalesce(sum(held), 0) as connected, coalesce(sum(exempt), 0) as exempt
      from fates left join rivals using (place) group by 1, 2
    )
    select count, (
      select coalesce(json_agg(tallies order by count desc, "from", "to"), '[]') from tallies
    ) as rows from work`.execute(db);
  const { count = 0, rows = [] } = results[0] ?? {};
  if (count > MAX_KINDS_OF_PAIR)
    throw overLimit('Too many agreements divide these agents for the effect to be worked out.', {
      limit: MAX_KINDS_OF_PAIR,
      count,
    });

  const moves = rows.filter((row) => row.count > 0).sort((a, b) => rankOf(a) - rankOf(b));
  const unlisted = moves.slice(MOVES_SHOWN).reduce((sum, row) => sum + row.count, 0);
  const cut = `The list stops at ${MOVES_SHOWN} rows, and leaves out ${unlisted} more pairs of agents.`;
  return {
    pairs: moves.slice(0, MOVES_SHOWN),
    warnings: unlisted > 0 ? [cut] : [],
    exempt: rows.reduce((sum, { exempt }) => sum + exempt, 0),
  };
}

/** A name may be that of an agent yet to come, but is more often a slip. */
async function strangersIn(db: Kysely<Tables>, groups: Group[]): Promise<string[]> {
  const warnings = [];
  for (const { owner, names } of groups) {
    if (!names) continue;
    const found = await db
      .selectFrom('members')
      .select('name')
      .where(isIn({ owner, names }))
      .execute();
    const missing = names.filter((name) => !found.some((one) => one.name === name));
    if (missing.length > 0) warnings.push(`${owner} has no agent named ${missing.join(', ')}.`);
  }
  return warnings;
}

export async function effectOf(
  db: Kysely<Tables>,
  change: Change,
  owners: string[] | undefined,
): Promise<Omit<AgreementEffect, 'plain'>> {
  const { was, will } = change;

  async function groupChangeOf(side: Side): Promise<AgreementEffect['callers']> {
    const [before, after] = [isIn(was?.[side]), isIn(will?.[side])];
    return {
      after: await rosterOf(db, after, owners),
      joining: await rosterOf(db, sql`${after} and not ${before}`, owners),
      leaving: await rosterOf(db, sql`${before} and not ${after}`, owners),
    };
  }
  const isObserved = sql`did in (select agent from ${inForce(db).as('observed')})`;
  const { warnings, ...moves } = await movesOf(db, change, isKnownTo(owners));
  for (const team of new Set([was?.peers.owner, will?.peers.owner]))
    if (team && isAnothers(team, owners))
      warnings.push(
        `Of the agents of ${team}, this counts only those that have dealt with yours. It may cover others.`,
      );
  const groups = will ? [will.peers, will.agents] : [];
  const own = groups.filter(({ owner }) => !isAnothers(owner, owners));
  return {
    callers: await groupChangeOf('peers'),
    callees: await groupChangeOf('agents'),
    observed: await rosterOf(db, sql`${isIn(was?.agents)} and ${isObserved}`, owners),
    ...moves,
    warnings: [...(await strangersIn(db, own)), ...warnings],
  };
}
