import { randomBytes } from 'node:crypto';
import { Handles } from '@handfast/bus';
import {
  type ApiKey,
  CheckApiKey,
  CreateApiKey,
  GetApiKey,
  type IdentityEvent,
  ListApiKeys,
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
import { apiKeyDecider, assertWithinReach, isListed, type StoredKey, viewOf } from './api-key.ts';
import { LastUses } from './last-uses.ts';

const KEY = /^hf_(key_[0-9a-f]{16})_[0-9a-f]{64}$/;

const SCAN_SIZE = 100;

type Listed = { position: number; key: StoredKey; usedAt: Date | null };

const streamOf = (id: string): string => `api-key:${id}`;

@Controller()
export class ApiKeysController {
  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly db: Kysely<Tables>,
    private readonly uses: LastUses,
  ) {}

  @Handles(CreateApiKey)
  async create({
    actor,
    ...scope
  }: RequestOf<typeof CreateApiKey>): Promise<ReplyOf<typeof CreateApiKey>> {
    const id = `key_${randomBytes(8).toString('hex')}`;
    const key = `hf_${id}_${randomBytes(32).toString('hex')}`;
    const command = { type: 'create', id, scope, digest: sha256(key), now: Date.now() } as const;
    const stored = await this.log.execute(streamOf(id), apiKeyDecider, command, { actor });
    return { ...viewOf(stored, command.now), key };
  }

  @Handles(RevokeApiKey)
  async revoke({ id, among, actor }: RequestOf<typeof RevokeApiKey>): Promise<ApiKey> {
    const command = { type: 'revoke', id, among } as const;
    const revoked = await this.log.execute(streamOf(id), apiKeyDecider, command, { actor });
    // Ingress believes an agent's key for as long as an allow lasts.
    if (revoked.role === 'agent') await awaitLapseOfAllows();
    return viewOf(revoked, Date.now());
  }

  @Handles(GetApiKey)
  async get({ id, among }: RequestOf<typeof GetApiKey>): Promise<ApiKey> {
    const key = await this.log.load(streamOf(id), apiKeyDecider);
    assertWithinReach(id, key, among);
    return viewOf(key, Date.now());
  }

  @Handles(CheckApiKey)
  async check({ key }: RequestOf<typeof CheckApiKey>): Promise<ReplyOf<typeof CheckApiKey>> {
    const id = KEY.exec(key)?.[1];
    const stored = id ? await this.log.load(streamOf(id), apiKeyDecider) : null;
    const apiKey = stored?.digest === sha256(key) ? viewOf(stored, Date.now()) : null;
    if (apiKey?.status !== 'active') return { apiKey: null };
    this.uses.note(apiKey.id);
    return { apiKey };
  }

  @Handles(ListApiKeys)
  async list({
    cursor,
    limit,
    order,
    ...filter
  }: RequestOf<typeof ListApiKeys>): Promise<ReplyOf<typeof ListApiKeys>> {
    const found: Listed[] = [];
    const now = Date.now();
    const isNewestFirst = order === 'newest';
    const count = Math.max(limit + 1, filter.among || filter.status ? SCAN_SIZE : 0);
    let after = decodeCursor(cursor, z.int()) ?? (isNewestFirst ? Number.MAX_SAFE_INTEGER : 0);
    // Whose a key is, and its status, stand only in the log, so a page may take several reads.
    while (found.length <= limit) {
      const read = await this.keysAfter(after, count, isNewestFirst);
      const last = read.at(-1);
      if (!last) break;
      found.push(...read.filter(({ key }) => isListed(key, filter, now)));
      after = last.position;
    }
    return pageFrom(
      found,
      limit,
      ({ position }) => position,
      ({ key, usedAt }) => ({
        ...viewOf(key, now),
        lastUsedAt: usedAt?.toISOString() ?? null,
      }),
    );
  }

  private async keysAfter(after: number, count: number, isNewestFirst: boolean): Promise<Listed[]> {
    const rows = await this.db
      .selectFrom('api_keys')
      .leftJoin('api_key_uses', 'api_key_uses.id', 'api_keys.id')
      .select(['position', 'api_keys.id', 'used_at'])
      .where('position', isNewestFirst ? '<' : '>', after)
      .orderBy('position', isNewestFirst ? 'desc' : 'asc')
      .limit(count)
      .execute();
    return Promise.all(
      rows.map(async ({ position, id, used_at: usedAt }) => {
        const key = (await this.log.load(streamOf(id), apiKeyDecider)) as StoredKey;
        return { position, key, usedAt };
      }),
    );
  }
}
