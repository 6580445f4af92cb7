// What setting or removing an agreement would do to the agents that there are now.
import type { AgreementEffect, AgreementTerms, Group } from '@handfast/contracts';
import { overLimit } from '@handfast/errors';
import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { inForce } from '../observing/observed-cases.ts';
import { type Condition, isIn, isKnownCallerTo, rosterOf } from './groups.ts';
import { IS_EXPLICIT } from './pairs.ts';

interface Change {
  name: string;
  was?: AgreementTerms;
  will?: AgreementTerms;
}

type Side = 'agents' | 'peers';
type Moves = Pick<AgreementEffect, 'pairs' | 'exempt'>;

const MAX_KINDS_OF_PAIR = 1_000_000;

/** Agents that are in the same groups fare alike, so two teams of 1,000 are not a million pairs to try. */
function kindsOf(side: Side, { name, was, will }: Change): RawBuilder<unknown> {
  const [before, after] = [isIn(was?.[side]), isIn(will?.[side])];
  const owner = sql.ref(side === 'agents' ? 'callee_owner' : 'caller_owner');
  return sql`
    select row_number() over () as kind, count(*) as size, array_agg(did) as dids, was, will, others
    from (
      select did, ${before} as was, ${after} as will, array(
        select agreements.name from agreements
        where agreements.name <> ${name} and ${owner} = members.owner
          and is_in_group(members, body -> ${sql.lit(side)})
      ) as others
      from members where ${before} or ${after}
    ) as agents group by was, will, others`;
}

async function movesOf(db: Kysely<Tables>, change: Change): Promise<Moves> {
  const kinds = sql`callers as (${kindsOf('peers', change)}), callees as (${kindsOf('agents', change)})`;
  const { rows: sizes } = await sql<{ count: number }>`
    with ${kinds} select (select count(*) from callers) * (select count(*) from callees) as count`.execute(
    db,
  );
  const count = sizes[0]?.count ?? 0;
  if (count > MAX_KINDS_OF_PAIR)
    throw overLimit('Too many agreements divide these agents for the effect to be worked out.', {
      limit: MAX_KINDS_OF_PAIR,
      count,
    });

  const { rows } = await sql<Moves['pairs'][number] & { exempt: number }>`
    with ${kinds},
    caller as (select kind, unnest(dids) as did from callers),
    callee as (select kind, unnest(dids) as did from callees),
    special as (
      select caller.kind as caller_kind, callee.kind as callee_kind, sum(itself) as itself,
        count(*) filter (where is_exempt) as exempt, count(*) filter (where is_held and not is_exempt) as held
      from (
        select audience, subject, 0 as itself, bool_or(stops_pair or ${IS_EXPLICIT}) as is_exempt,
          bool_or(agreement is not null and status = 'active') as is_held
        from connections where subject in (select did from callee) group by audience, subject
        union all select did, did, 1, false, false from callee
      ) as pair
      join caller on caller.did = audience join callee on callee.did = subject group by 1, 2
    )
    -- As in agreement_between, the first by name applies.
    select least(rival, case when a.was and b.was then ${change.name} end) as "from",
      least(rival, case when a.will and b.will then ${change.name} end) as "to",
      sum(a.size * b.size - coalesce(itself + exempt, 0))::bigint as count,
      coalesce(sum(held), 0)::bigint as connected, coalesce(sum(exempt), 0)::bigint as exempt
    from callers as a join callees as b on a.was and b.was or a.will and b.will
    cross join lateral (select min(one) as rival from unnest(a.others) as one where one = any(b.others)) as rivals
    left join special on caller_kind = a.kind and callee_kind = b.kind
    group by 1, 2 order by 3 desc, 1, 2`.execute(db);
  const some = rows.filter((row) => row.count > 0);
  return {
    pairs: [
      ...some.filter(({ from, to }) => from !== to),
      ...some.filter(({ from, to }) => from === to),
    ],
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
  async function groupChangeOf(
    side: Side,
    isNamed?: Condition,
  ): Promise<AgreementEffect['callers']> {
    const [was, will] = [isIn(change.was?.[side]), isIn(change.will?.[side])];
    return {
      after: await rosterOf(db, will, isNamed),
      joining: await rosterOf(db, sql`${will} and not ${was}`, isNamed),
      leaving: await rosterOf(db, sql`${was} and not ${will}`, isNamed),
    };
  }
  const isObserved = sql`did in (select agent from ${inForce(db).as('observed')})`;
  return {
    callers: await groupChangeOf('peers', isKnownCallerTo(owners)),
    callees: await groupChangeOf('agents'),
    observed: await rosterOf(db, sql`${isIn(change.was?.agents)} and ${isObserved}`),
    ...(await movesOf(db, change)),
    warnings: change.will ? await strangersIn(db, [change.will.peers, change.will.agents]) : [],
  };
}
