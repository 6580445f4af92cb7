import { LOGGER, type Logger } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Tables } from '../migrations.ts';

const PRECISION_MS = 60_000;

/** When each key was last used. That is no evidence, so it has no event and no request waits for it. */
@Injectable()
export class LastUses {
  private readonly noted = new LRUCache<string, true>({ max: 100_000, ttl: PRECISION_MS });

  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly db: Kysely<Tables>,
  ) {}

  note(id: string): void {
    if (this.noted.has(id)) return;
    this.noted.set(id, true);
    sql`insert into api_key_uses values (${id}, now()) on conflict (id) do update set used_at = now()`
      .execute(this.db)
      .catch((error: unknown) =>
        this.logger.warn({ err: error }, "A key's last use was not noted."),
      );
  }
}
