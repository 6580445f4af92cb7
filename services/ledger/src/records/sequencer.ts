import type { Database, FollowedEvent, Following } from '@handfast/event-log';
import { type ChainLink, hashOf, link } from '@handfast/evidence';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { entryOf } from './entry.ts';

/**
 * Turns the other services' events into chained records. The follower's row is locked while `apply`
 * runs, so among any number of replicas there is one sequencer at a time.
 */
@Injectable()
export class Sequencer implements Following<Tables> {
  readonly logs = {
    identity: undefined,
    registry: undefined,
    policy: undefined,
    tasks: ['TaskFinished'],
  };

  async apply(tx: Database<Tables>, events: FollowedEvent[]): Promise<void> {
    const entries = events.map(entryOf);
    const heads = await headsOf(tx, [...new Set(entries.map(({ chain }) => chain))]);
    const linked = entries.map((entry) => {
      const record = link(entry, heads.get(entry.chain));
      heads.set(entry.chain, record);
      return record;
    });
    await sql`
      insert into records (index, chain, seq, kind, bytes)
      select (select coalesce(max(index), -1) from records) + ordinal, chain, seq, kind, bytes
      from unnest(
        ${entries.map(({ chain }) => chain)}::text[],
        ${linked.map(({ seq }) => seq)}::bigint[],
        ${entries.map(({ kind }) => kind)}::text[],
        ${linked.map(({ bytes }) => bytes)}::text[]
      ) with ordinality as batch (chain, seq, kind, bytes, ordinal)`.execute(tx);
  }
}

async function headsOf(tx: Database<Tables>, chains: string[]): Promise<Map<string, ChainLink>> {
  const { rows } = await sql<Pick<Tables['records'], 'chain' | 'seq' | 'bytes'>>`
    select last.* from unnest(${chains}::text[]) as wanted (chain), lateral (
      select chain, seq, bytes from records where chain = wanted.chain order by seq desc limit 1
    ) as last`.execute(tx);
  return new Map(rows.map(({ chain, seq, bytes }) => [chain, { seq, hash: hashOf(bytes) }]));
}
