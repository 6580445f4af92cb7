import { Bus, Handles } from '@handfast/bus';
import {
  ChangeConnection,
  type Connection,
  DiscloseBearer,
  GetConnection,
  ListConnections,
  openSecretOf,
  type Page,
  type PageRequest,
  type PolicyEvent,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { awaitLapseOfAllows, decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { connectionDecider, connectionNotFound, streamOf, viewOf } from './connection.ts';

@Controller()
export class ConnectionsController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
  ) {}

  @Handles(GetConnection)
  async get({ connectionId }: RequestOf<typeof GetConnection>): Promise<Connection> {
    const connection = await this.log.load(streamOf(connectionId), connectionDecider);
    if (!connection) throw connectionNotFound(connectionId);
    return viewOf(connection, new Date());
  }

  @Handles(ListConnections)
  async list({ cursor, limit }: PageRequest): Promise<Page<Connection>> {
    const rows = await this.db
      .selectFrom('connections')
      .select(['position', 'terms', 'status', 'created_at as createdAt'])
      .where('position', '<', decodeCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER)
      .orderBy('position', 'desc')
      .limit(limit + 1)
      .execute();
    return pageFrom(
      rows,
      limit,
      (row) => row.position,
      (row) => viewOf(row, new Date()),
    );
  }

  @Handles(ChangeConnection)
  async change({
    connectionId,
    change,
    actor,
  }: RequestOf<typeof ChangeConnection>): Promise<Connection> {
    const connection = await this.log.execute(
      streamOf(connectionId),
      connectionDecider,
      { type: change, connectionId },
      { actor },
    );
    if (change !== 'resume') await awaitLapseOfAllows();
    return viewOf(connection, new Date());
  }

  @Handles(DiscloseBearer)
  async disclose({
    connectionId,
    actor,
  }: RequestOf<typeof DiscloseBearer>): Promise<ReplyOf<typeof DiscloseBearer>> {
    const connection = await this.log.execute(
      streamOf(connectionId),
      connectionDecider,
      { type: 'disclose', connectionId },
      { actor },
    );
    const { secret: bearer } = await this.bus.call(openSecretOf('bearer'), {
      id: connectionId,
      sealed: connection.sealedBearer ?? '',
    });
    return { ...viewOf(connection, new Date()), bearer };
  }
}
