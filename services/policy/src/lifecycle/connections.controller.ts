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
import { awaitLapseOfAllows, isAmong } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { Pairs } from '../agreements/pairs.ts';
import { observedLinesOf } from '../observing/observed-lines.ts';
import { Inbox } from '../pairing/inbox.ts';
import { Courier } from '../partners/courier.ts';
import { OwnKeys } from '../renewal/own-keys.ts';
import { Scopes } from '../scopes/scopes.ts';
import { AdminHolds } from '../connections/admin-holds.ts';
import { Connections } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { plainTermsOf } from '../connections/plain-terms.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { viewOf } from '../connections/view.ts';
import { withBarredAgents } from './barred.ts';
import { listConnections } from './list.ts';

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
    private readonly ownKeys: OwnKeys,
    private readonly db: Kysely<ConnectionTables>,
    private readonly bus: Bus,
  ) {}

  @Handles(GetConnection)
  async get({
    connectionId,
  }: RequestOf<typeof GetConnection>): Promise<ReplyOf<typeof GetConnection>> {
    const connection = await this.connections.get(connectionId);
    const view = await this.lines.viewOf(connection);
    const [shown = view] = await this.withObstacles([view]);
    const endedBy = connection.revocation ? 'owner' : 'partner';
    const isOwed = view.partnerInformed === false;
    return {
      ...shown,
      ...plainTermsOf(connection, await this.scopes.catalog()),
      suspendedByAdmin: connection.holds.includes('owner') && (await this.holds.isHeld(connection)),
      endedBy: connection.status === 'revoked' ? endedBy : null,
      partnerProblem: isOwed ? await this.courier.problemOf(connectionId) : null,
    };
  }

  @Handles(ListCallersLines)
  async linesOf({ callers }: RequestOf<typeof ListCallersLines>): Promise<string[]> {
    const { rows } = await sql<{ line: string }>`
      select distinct coalesce(line, id) as line from connections
      where ${isAmong('audience', callers)}`.execute(this.db);
    return [...rows.map(({ line }) => line), ...(await observedLinesOf(this.db, callers))];
  }

  @Handles(ListConnections)
  async list(filter: RequestOf<typeof ListConnections>): Promise<Page<Connection>> {
    const page = await listConnections(this.db, filter);
    return { ...page, items: await this.withObstacles(page.items) };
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
    const changed = await this.lines.newestOf(connectionId);
    if (change === 'revoke') this.courier.recall(changed);
    return viewOf(changed);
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

  /** What stops their calls or their renewal, and is no part of their own history. */
  private async withObstacles(views: Connection[]): Promise<Connection[]> {
    return this.ownKeys.withHolders(await withBarredAgents(this.db, views));
  }
}
