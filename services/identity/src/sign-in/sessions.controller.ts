import { Handles } from '@handfast/bus';
import {
  CheckSession,
  EndSession,
  ListSessions,
  type Page,
  type PageRequest,
  type ReplyOf,
  type RequestOf,
  type Session,
} from '@handfast/contracts';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { Sessions } from './sessions.ts';

@Controller()
export class SessionsController {
  constructor(
    private readonly sessions: Sessions,
    private readonly db: Kysely<Tables>,
  ) {}

  @Handles(CheckSession)
  async check({ token }: RequestOf<typeof CheckSession>): Promise<ReplyOf<typeof CheckSession>> {
    return { session: await this.sessions.openedBy(token) };
  }

  @Handles(EndSession)
  end({ id, actor }: RequestOf<typeof EndSession>): Promise<Session> {
    return this.sessions.end(id, actor);
  }

  @Handles(ListSessions)
  async list({ cursor, limit }: PageRequest): Promise<Page<Session>> {
    const rows = await this.db
      .selectFrom('sessions')
      .selectAll()
      .where('expires_at', '>', new Date())
      .where('position', '<', decodeCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER)
      .orderBy('position', 'desc')
      .limit(limit + 1)
      .execute();
    const page = pageFrom(
      rows,
      limit,
      (row) => row.position,
      (row) => row.id,
    );
    return { ...page, items: await Promise.all(page.items.map((id) => this.sessions.get(id))) };
  }
}
