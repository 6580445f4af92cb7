import type { Connection as ConnectionView } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import type { Connection } from './connection.ts';
import { Connections } from './connections.ts';
import type { Command } from './decider.ts';
import type { ConnectionTables } from './tables.ts';
import { viewOf } from './view.ts';

const MAX_RENEWALS_AN_HOUR = 30;

/** Whether the row `member` of `connections` is in the line with this id. */
export const isInLine = (member: string, line: unknown): RawBuilder<boolean> =>
  sql`(${sql.id(member, 'id')} = ${line} or ${sql.id(member, 'line')} = ${line})`;

/** Selects the ids of all the connections in the line of this one. */
export const idsInLineOf = (connectionId: unknown): RawBuilder<unknown> => sql`
  select member.id from connections as named
  join connections as member on ${isInLine('member', sql`coalesce(named.line, named.id)`)}
  where named.id = ${connectionId}`;

/** Whether the row of `connections` in scope offers to renew one that has ended. */
export const IS_OVERTAKEN = sql<boolean>`(connections.status = 'proposed' and coalesce((
  select old.status = 'revoked' from connections as old where old.id = connections.terms ->> 'replaces'
), false))`;

/** A connection and its renewals. What is done to any of them is done to the one in force. */
@Injectable()
export class Lines {
  constructor(
    private readonly connections: Connections,
    private readonly db: Kysely<ConnectionTables>,
  ) {}

  /** Newest first. There are two only while a partner has yet to confirm a renewal of its grant. */
  async liveIdsOf(connectionId: string): Promise<string[]> {
    const { rows } = await sql<{ id: string }>`
      select id from connections where id in (${idsInLineOf(connectionId)}) and status <> 'revoked'
      order by position desc`.execute(this.db);
    return rows.map(({ id }) => id);
  }

  /** The connection in force or, in a line that has ended, the one in which it ended. */
  async newestOf(connectionId: string): Promise<Connection> {
    const [live = connectionId] = await this.liveIdsOf(connectionId);
    const connection = await this.connections.get(live);
    return connection.successor ? this.newestOf(connection.successor) : connection;
  }

  /** An offer's own stream does not say whether it has been overtaken. */
  async viewOf(connection: Connection): Promise<ConnectionView> {
    const {
      status,
      terms: { replaces },
    } = connection;
    const old = status === 'proposed' && replaces ? await this.connections.find(replaces) : null;
    return viewOf({ ...connection, isOvertaken: old?.status === 'revoked' });
  }

  /** A partner cannot fill the log by renewing. Past this, the line's renewals wait for a person. */
  async isRenewedTooOften({ terms }: Connection): Promise<boolean> {
    const { rows } = await sql<{ count: number }>`
      select count(*)::int from connections where id in (${idsInLineOf(terms.connection_id)})
        and created_at::timestamptz > now() - interval '1 hour'`.execute(this.db);
    return (rows[0]?.count ?? 0) > MAX_RENEWALS_AN_HOUR;
  }

  /** Changes what is live, and looks again, since a renewal may have been committed meanwhile. */
  async change(
    actor: string | null,
    connectionId: string,
    command: Command | ((connectionId: string) => Promise<Command>),
  ): Promise<void> {
    const live = await this.liveIdsOf(connectionId);
    const done = new Set<string>();
    let due = live.length > 0 ? live : [(await this.newestOf(connectionId)).terms.connection_id];
    while (due.length > 0) {
      for (const id of due) {
        done.add(id);
        const step = typeof command === 'function' ? await command(id) : command;
        await this.connections
          .change(actor, { ...step, connectionId: id })
          .catch(async (error: unknown) => {
            const isOvertaken = live.length > 0 && (await this.connections.find(id))?.successor;
            if (!hasCode(error, 'connection_state') || !isOvertaken) throw error;
          });
      }
      due = (await this.liveIdsOf(connectionId)).filter((id) => !done.has(id));
    }
  }
}
