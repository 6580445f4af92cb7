import { type Claim, Outbox, type Outcome, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { type RawBuilder, sql } from 'kysely';
import type { Settings } from '../settings.ts';

export interface Exchange<Row extends { attempts: number }> {
  name: string;
  table: string;
  key: keyof Row & string;
  where: RawBuilder<unknown>;
  /** How many intervals may pass between attempts that fail. */
  patience?: number;
  send(claim: Claim<Row>, stopping: AbortSignal): Promise<Outcome>;
}

/** Runs exchanges with other hosts, each in a lane of its own, so that a slow one holds up no other. */
@Injectable()
export class Exchanges {
  /** Zero if none is to be started. */
  readonly intervalMs: number;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly outbox: Outbox,
  ) {
    this.intervalMs = settings.HANDFAST_WITNESS_INTERVAL;
  }

  /** Returns a function that says that something may be due. */
  open<Row extends { attempts: number }>({
    key,
    where,
    patience = 1,
    ...queue
  }: Exchange<Row>): () => void {
    const { intervalMs } = this;
    if (intervalMs === 0) return () => {};
    return this.outbox.open<Row>({
      ...queue,
      key: [key],
      ready: sql`select *, ${sql.id(key)} as lane from ${sql.id(queue.table)} where ${where}`,
      everyMs: Math.min(Math.max(intervalMs / 4, 100), 15_000),
      limit: 32,
      perLane: 1,
      leaseMs: Math.min(Math.max(intervalMs / 2, 3_000), 30_000),
      retries: { firstMs: Math.min(intervalMs, 1_000), longestMs: patience * intervalMs },
    });
  }
}
