import { randomBytes } from 'node:crypto';
import { Handles } from '@handfast/bus';
import {
  ApiKey,
  CheckApiKey,
  CreateApiKey,
  type IdentityEvent,
  ListApiKeys,
  type Page,
  type PageRequest,
  type ReplyOf,
  type RequestOf,
  RevokeApiKey,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { awaitLapseOfAllows, decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { apiKeyDecider } from './api-key.ts';

const KEY = /^hf_(key_[0-9a-f]{16})_[0-9a-f]{64}$/;

const streamOf = (id: string): string => `api-key:${id}`;

@Controller()
export class ApiKeysController {
  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly db: Kysely<Tables>,
  ) {}

  @Handles(CreateApiKey)
  async create({
    actor,
    ...scope
  }: RequestOf<typeof CreateApiKey>): Promise<ReplyOf<typeof CreateApiKey>> {
    const id = `key_${randomBytes(8).toString('hex')}`;
    const key = `hf_${id}_${randomBytes(32).toString('hex')}`;
    const command = { type: 'create', id, scope, digest: sha256(key) } as const;
    const stored = await this.log.execute(streamOf(id), apiKeyDecider, command, { actor });
    return { ...ApiKey.parse(stored), key };
  }

  @Handles(RevokeApiKey)
  async revoke({ id, actor }: RequestOf<typeof RevokeApiKey>): Promise<ApiKey> {
    const command = { type: 'revoke', id } as const;
    const revoked = await this.log.execute(streamOf(id), apiKeyDecider, command, { actor });
    // Ingress believes an agent's key for as long as an allow lasts.
    if (revoked.role === 'agent') await awaitLapseOfAllows();
    return ApiKey.parse(revoked);
  }

  @Handles(CheckApiKey)
  async check({ key }: RequestOf<typeof CheckApiKey>): Promise<ReplyOf<typeof CheckApiKey>> {
    const id = KEY.exec(key)?.[1];
    const stored = id ? await this.log.load(streamOf(id), apiKeyDecider) : null;
    const isGood = stored?.status === 'active' && stored.digest === sha256(key);
    return { apiKey: isGood ? ApiKey.parse(stored) : null };
  }

  @Handles(ListApiKeys)
  async list({ cursor, limit }: PageRequest): Promise<Page<ApiKey>> {
    const rows = await this.db
      .selectFrom('api_keys')
      .selectAll()
      .where('position', '>', decodeCursor(cursor, z.int()) ?? 0)
      .orderBy('position')
      .limit(limit + 1)
      .execute();
    const page = pageFrom(
      rows,
      limit,
      (row) => row.position,
      (row) => streamOf(row.id),
    );
    const keys = await Promise.all(
      page.items.map((stream) => this.log.load(stream, apiKeyDecider)),
    );
    return { ...page, items: ApiKey.array().parse(keys) };
  }
}
