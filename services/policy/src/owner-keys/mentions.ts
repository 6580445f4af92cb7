import { Bus } from '@handfast/bus';
import { ListGrants, MAX_PAGE_SIZE, type Mentions as Found } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { ConnectionTables } from '../connections/tables.ts';
import type { GuardrailTables } from '../guardrails/guardrails.projection.ts';

/** Finds the rules that name a DID. None is rewritten, since each is some person's word. */
@Injectable()
export class Mentions {
  constructor(
    private readonly db: Kysely<ConnectionTables & GuardrailTables>,
    private readonly bus: Bus,
  ) {}

  async of(did: string): Promise<Found> {
    const [guardrails, connections, grants] = await Promise.all([
      this.db
        .selectFrom('guardrails')
        .select('name')
        .where(sql<boolean>`in_force and strpos(source, ${did}) > 0`)
        .orderBy('name')
        .execute(),
      this.db
        .selectFrom('connections')
        .select('id')
        .where(sql<boolean>`status <> 'revoked' and expires_at > now()`)
        .where(sql<boolean>`strpos(terms ->> 'cedar_policies', ${did}) > 0`)
        .orderBy('position')
        .execute(),
      this.grantsOf(did),
    ]);
    return {
      guardrails: guardrails.map(({ name }) => name),
      grants,
      connections: connections.map(({ id }) => id),
    };
  }

  private async grantsOf(principal: string, cursor?: string): Promise<string[]> {
    const page = await this.bus.call(ListGrants, { principal, cursor, limit: MAX_PAGE_SIZE });
    const ids = page.items.flatMap(({ record_id: id, status }) =>
      status === 'active' || status === 'suspended' ? id : [],
    );
    return page.next_cursor ? [...ids, ...(await this.grantsOf(principal, page.next_cursor))] : ids;
  }
}
