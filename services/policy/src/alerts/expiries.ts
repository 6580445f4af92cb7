import { Bus } from '@handfast/bus';
import { noticeSubjectOf } from '@handfast/contracts';
import { Follower } from '@handfast/event-log';
import { Background } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { Connections } from '../connections/connections.ts';
import { Alerts } from './alerts.ts';

const NOTICE = sql`interval '7 days'`;
const BATCH_SIZE = 500;

/** Says once of each connection and API key that it will expire within a week. */
@Injectable()
export class Expiries {
  readonly wake: () => void;
  /** With no channel to tell, what is new can wait for the next sweep. */
  private hasChannels = false;

  constructor(
    private readonly db: Kysely<unknown>,
    private readonly alerts: Alerts,
    private readonly follower: Follower,
    connections: Connections,
    background: Background,
    bus: Bus,
  ) {
    this.wake = background.repeat('look for expiries', { everyMs: 60_000, restMs: 1_000 }, () =>
      this.sweep(),
    );
    const onChange = (): void => {
      if (this.hasChannels) this.wake();
    };
    connections.onChange(onChange);
    bus.onNotice(noticeSubjectOf('identity'), onChange);
  }

  private async sweep(): Promise<boolean> {
    this.hasChannels = (await sql`select from channels limit 1`.execute(this.db)).rows.length > 0;
    const connections = await this.ofConnections();
    await this.follower.catchUp();
    return Math.max(connections, await this.ofKeys()) === BATCH_SIZE;
  }

  /**
   * An agreement signs its connections afresh when they are needed. Under `renew: auto` it is news
   * only when a twentieth of the term is left, since a renewal is due before a tenth.
   */
  private async ofConnections(): Promise<number> {
    const { rows } = await sql<Record<'connectionId' | 'caller' | 'callee' | 'expiresAt', string>>`
      select id as "connectionId", audience as caller, subject as callee, terms ->> 'expires' as "expiresAt"
      from connections
      where status = 'active' and agreement is null and expires_at between now() and now() + ${NOTICE}
        and (renewal ->> 'renew' is distinct from 'auto' or
          expires_at - now() < (expires_at - created_at::timestamptz) / 20)
        and not exists (select from expiry_alerts where id = connections.id)
      limit ${BATCH_SIZE}`.execute(this.db);
    await Promise.all(
      rows.map((data) =>
        this.alerts.raise({ type: 'ConnectionExpiring', data }, data.connectionId),
      ),
    );
    return rows.length;
  }

  private async ofKeys(): Promise<number> {
    const { rows } = await sql<{
      id: string;
      agent: string | null;
      owner: string | null;
      expires_at: Date;
    }>`
      select * from expiring_keys where expires_at between now() and now() + ${NOTICE}
        and not exists (select from expiry_alerts where id = expiring_keys.id)
      limit ${BATCH_SIZE}`.execute(this.db);
    await Promise.all(
      rows.map(({ expires_at: at, ...key }) =>
        this.alerts.raise(
          { type: 'ApiKeyExpiring', data: { ...key, expiresAt: at.toISOString() } },
          key.id,
        ),
      ),
    );
    return rows.length;
  }
}
