import { randomUUID } from 'node:crypto';
import { batched } from '@handfast/batch';
import type { Access } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Tables } from '../migrations.ts';

const OURS = /^ctx_[0-9a-f]{16}_/;

const prefixOf = ({ connectionId }: Access): string => `ctx_${sha256(connectionId).slice(0, 16)}_`;

/** It names its connection, so it needs no claim. */
export function newContextId(access: Access): string {
  return prefixOf(access) + randomUUID();
}

/**
 * A runtime keys its memory by context id, and cannot tell our callers apart. So an id belongs to
 * the first connection that uses it at an agent. Any other connection's is renamed on the way in.
 */
@Injectable()
export class Contexts {
  private readonly owners = new LRUCache<string, string>({ max: 50_000 });

  private readonly claim = batched(async (claims: Tables['contexts'][]) => {
    // In one order everywhere, so that two replicas cannot deadlock.
    const sorted = claims.toSorted((a, b) => a.digest.localeCompare(b.digest));
    await this.db
      .insertInto('contexts')
      .values(sorted)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const digests = claims.map(({ digest }) => digest);
    const rows = await this.db
      .selectFrom('contexts')
      .selectAll()
      .where('digest', 'in', digests)
      .execute();
    const owners = new Map(rows.map(({ digest, owner }) => [digest, owner]));
    return digests.map((digest) => owners.get(digest));
  });

  constructor(private readonly db: Kysely<Tables>) {}

  async forRuntime(access: Access, contextId: string): Promise<string> {
    const prefix = prefixOf(access);
    if (contextId.startsWith(prefix)) return contextId;
    const digest = sha256(`${access.callee} ${contextId}`);
    if (OURS.test(contextId)) return prefix + digest;
    const owner =
      this.owners.get(digest) ?? (await this.claim({ digest, owner: access.connectionId }));
    this.owners.set(digest, owner);
    return owner === access.connectionId ? contextId : prefix + digest;
  }
}
