import { randomUUID } from 'node:crypto';
import { Background } from '@handfast/service';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';

const HEARTBEAT_MS = 1_000;
const TERM = sql.raw(`interval '5 seconds'`);

/** This replica's claims on tasks stand for as long as it has a row in `workers`. */
@Injectable()
export class Lease implements OnModuleInit, OnApplicationShutdown {
  readonly id: string = randomUUID();
  private beat: Promise<unknown> = Promise.resolve();
  private left = false;

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly background: Background,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.heartbeat();
    this.background.repeat('heartbeat', { everyMs: HEARTBEAT_MS }, async () => {
      if (!this.left) await (this.beat = this.heartbeat());
    });
  }

  async onApplicationShutdown(): Promise<void> {
    this.left = true;
    // If the database is away, the lease runs out instead.
    await this.beat
      .then(() => this.db.deleteFrom('workers').where('id', '=', this.id).execute())
      .catch(() => {});
  }

  /**
   * Renews our lease and ends those that have run out. After an outage every lease has, so a
   * replica judges others only once it has itself been heard for a whole lease.
   */
  private async heartbeat(): Promise<void> {
    await sql`
      with self as (
        insert into workers values (${this.id}, now(), now())
        on conflict (id) do update set
          seen_at = now(),
          since = case when workers.seen_at < now() - ${TERM} / 2 then now() else workers.since end
        returning since
      )
      delete from workers using self
      where id <> ${this.id} and seen_at < now() - ${TERM} and self.since < now() - ${TERM}`.execute(
      this.db,
    );
  }
}
