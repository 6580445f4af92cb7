import type { PolicyEvent } from '@handfast/contracts';
import type { Database, Decider, Projection } from '@handfast/event-log';
import { isAmong } from '@handfast/service';
import { type RawBuilder, sql } from 'kysely';

export const FREEZES_MIGRATION = 'create table freezes (did text primary key)';

export const freezeStreamOf = (did: string): string => `freeze:${did}`;

export const freezeDecider: Decider<boolean, { did: string; frozen: boolean }, PolicyEvent> = {
  decide: (isFrozen, { did, frozen }) =>
    isFrozen === frozen
      ? []
      : [{ type: frozen ? 'PartnerFrozen' : 'PartnerUnfrozen', data: { did } }],
  evolve: (_, { type }) => type === 'PartnerFrozen',
};

export const freezesProjection: Projection<
  Extract<PolicyEvent, { type: 'PartnerFrozen' | 'PartnerUnfrozen' }>,
  { freezes: { did: string } }
> = {
  tables: ['freezes'],
  types: ['PartnerFrozen', 'PartnerUnfrozen'],
  async apply(tx, events) {
    for (const { type, data } of events) {
      if (type === 'PartnerFrozen') await tx.insertInto('freezes').values(data).execute();
      else await tx.deleteFrom('freezes').where('did', '=', data.did).execute();
    }
  },
};

/**
 * Whether the row of `connections` in scope is with this agent, or with an agent elsewhere that this
 * owner's key has had, or whose document named it as a former one. So a change of that key neither
 * slips a freeze nor keeps it from being lifted.
 */
export const isWith = (did: unknown): RawBuilder<boolean> => sql`(
  ${did} in (subject, audience) or partner is not null and partner in (
    select partner from connections as owned where kind = 'remote' and ${did} = any(former_owners || array[
      case partner when subject then terms ->> 'issuer' when audience then countersigner end,
      rekeyed ->> 'seen'
    ])
  )
)`;

export async function isFrozen(db: Database, connectionId: string): Promise<boolean> {
  const { rows } = await sql`
    select from freezes join connections on id = ${connectionId} and ${isWith(sql`did`)}
    limit 1`.execute(db);
  return rows.length > 0;
}

/** Those of `dids` that are frozen, or all that are. */
export async function frozenAmong(db: Database, dids?: string[]): Promise<string[]> {
  const { rows } = await sql<{ did: string }>`
    select did from freezes where ${isAmong('did', dids)} order by did`.execute(db);
  return rows.map(({ did }) => did);
}
