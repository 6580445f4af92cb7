import { Bus, Handles } from '@handfast/bus';
import {
  ChangeConnection,
  type Connection,
  DiscloseBearer,
  GetConnection,
  GetRevocations,
  ListCallersLines,
  ListConnections,
  type Page,
  type ReplyOf,
  type RequestOf,
  SignRevocations,
} from '@handfast/contracts';
import { awaitLapseOfAllows, decodeCursor, isAmong, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { z } from 'zod';
import { Pairs } from '../agreements/pairs.ts';
import { Inbox } from '../pairing/inbox.ts';
import { Courier } from '../partners/courier.ts';
import { Scopes } from '../scopes/scopes.ts';
import { AdminHolds } from '../connections/admin-holds.ts';
import { Connections } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { plainTermsOf } from '../connections/plain-terms.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { viewOf } from '../connections/view.ts';

@Controller()
export class ConnectionsController {
  constructor(
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly holds: AdminHolds,
    private readonly pairs: Pairs,
    private readonly courier: Courier,
    private readonly inbox: Inbox,
    private readonly scopes: Scopes,
    private readonly db: Kysely<ConnectionTables>,
    private readonly bus: Bus,
  ) {}

  @Handles(GetConnection)
  async get({
    connectionId,
  }: RequestOf<typeof GetConnection>): Promise<ReplyOf<typeof GetConnection>> {
    const connection = await this.connections.get(connectionId);
    const view = viewOf(connection);
    const isOwed = view.partnerInformed === false;
    return {
      ...view,
      ...plainTermsOf(connection, await this.scopes.catalog()),
      suspendedByAdmin: connection.holds.includes('owner') && (await this.holds.isHeld(connection)),
      partnerProblem: isOwed ? await this.courier.problemOf(connectionId) : null,
    };
  }

  @Handles(ListCallersLines)
  async linesOf({ callers }: RequestOf<typeof ListCallersLines>): Promise<string[]> {
    const { rows } = await sql<{ line: string }>`
      select distinct coalesce(line, id) as line from connections
      where ${isAmong('audience', callers)}`.execute(this.db);
    return rows.map(({ line }) => line);
  }

  @Handles(ListConnections)
  async list(filter: RequestOf<typeof ListConnections>): Promise<Page<Connection>> {
    const { cursor, limit, agent, status, expiresBefore, among } = filter;
    const now = new Date();
    const shownStatus = sql`case when reason = 'declined' then reason
      when status <> 'revoked' and agreement is null and expires_at <= ${now} then 'expired'
      else status end`;
    const last = decodeCursor(cursor, z.int());
    let query = this.db.selectFrom('connections').selectAll();
    if (agent) query = query.where((eb) => eb.or({ subject: agent, audience: agent }));
    if (among)
      query = query.where((eb) => eb.or([isAmong('subject', among), isAmong('audience', among)]));
    if (filter.caller) query = query.where('audience', '=', filter.caller);
    if (status) query = query.where(shownStatus, '=', status);
    if (expiresBefore) {
      query = query
        .where('status', '<>', 'revoked')
        .where('agreement', 'is', null)
        .where((eb) => eb.between('expires_at', now, new Date(expiresBefore)))
        .orderBy('expires_at')
        .orderBy('position');
      if (last !== undefined)
        query = query.where(
          sql<boolean>`(expires_at, position) >
            (select expires_at, position from connections where position = ${last})`,
        );
    } else {
      query = query
        .where('position', '<', last ?? Number.MAX_SAFE_INTEGER)
        .orderBy('position', 'desc');
    }
    const rows = await query.limit(limit + 1).execute();
    return pageFrom(
      rows,
      limit,
      (row) => row.position,
      (row) =>
        viewOf(
          { ...row, createdAt: row.created_at, lifetimeSeconds: row.lifetime ?? undefined },
          now,
        ),
    );
  }

  /** The change holds here when this returns. The partner is told apart from that. */
  @Handles(ChangeConnection)
  async change({
    connectionId,
    change,
    actor,
  }: RequestOf<typeof ChangeConnection>): Promise<Connection> {
    await this.lines.change(actor, connectionId, (id) => this.holds.stepOf(change, id, actor));
    this.courier.wake();
    if (change === 'revoke')
      await this.inbox.settle({ connection_id: connectionId }, { status: 'dismissed' });
    if (change !== 'resume')
      await Promise.all([awaitLapseOfAllows(), this.pairs.settleBeside(connectionId, actor)]);
    return viewOf(await this.lines.newestOf(connectionId));
  }

  @Handles(DiscloseBearer)
  async disclose({
    connectionId: id,
    actor,
  }: RequestOf<typeof DiscloseBearer>): Promise<ReplyOf<typeof DiscloseBearer>> {
    // Whoever fetches the next bearer need not know that a renewal has changed the id.
    const named = await this.connections.get(id);
    const connectionId = named.successor ? (await this.lines.newestOf(id)).terms.connection_id : id;
    const connection = await this.connections.execute(actor, { type: 'disclose', connectionId });
    return { ...viewOf(connection), bearer: (await this.connections.bearerOf(connectionId)) ?? '' };
  }

  /** A token that has expired is refused everywhere, so its entry is dropped. */
  @Handles(GetRevocations)
  async revocations({
    did,
  }: RequestOf<typeof GetRevocations>): Promise<ReplyOf<typeof GetRevocations>> {
    const rows = await this.db
      .selectFrom('connections')
      .select(['id', 'revoked_at', 'reason'])
      .where((eb) => eb.or({ subject: did, audience: did }))
      .where('status', '=', 'revoked')
      .where('kind', '<>', 'local')
      .where('expires_at', '>', new Date())
      .orderBy('position')
      .$narrowType<{ revoked_at: string; reason: string }>()
      .execute();
    const revocations = rows.map((row) => ({ type: 'connection', ...row }));
    return this.bus.call(SignRevocations, { did, revocations });
  }
}
