import type { Guardrail, GuardrailRef } from '@handfast/decision';
import { Injectable } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { GuardrailTables } from './guardrails.projection.ts';

const MAX_CACHED_SOURCES_LENGTH = 32 * 1024 * 1024;

/** The guardrails in force for an agent, or null. It is part of the query that reads its status. */
export function guardrailsOf(did: RawBuilder<unknown>): RawBuilder<GuardrailRef[] | null> {
  return sql`(
    select json_agg(json_strip_nulls(
      json_build_object('name', name, 'version', version, 'digest', digest, 'observe', observe)
    ) order by name)
    from guardrails where in_force and (agent is null or agent = ${did})
  )`;
}

/** A digest names one text for ever, so texts are cached. Which are in force never is. */
@Injectable()
export class Guardrails {
  private readonly sources = new LRUCache<string, string>({
    maxSize: MAX_CACHED_SOURCES_LENGTH,
    sizeCalculation: (source) => source.length,
    ignoreFetchAbort: true,
    fetchMethod: async (digest) => {
      const query = this.db.selectFrom('guardrails').select('source').where('digest', '=', digest);
      return (await query.limit(1).executeTakeFirstOrThrow()).source;
    },
  });

  constructor(private readonly db: Kysely<GuardrailTables>) {}

  sourceOf(digest: string): Promise<string> {
    return this.sources.forceFetch(digest);
  }

  async enforcedOn(did: string): Promise<Guardrail[]> {
    const { rows } = await sql<{ named: GuardrailRef[] | null }>`
      select ${guardrailsOf(sql`${did}`)} as named`.execute(this.db);
    return this.withSources(rows[0]?.named?.filter(({ observe }) => !observe) ?? []);
  }

  withSources(named: GuardrailRef[]): Promise<Guardrail[]> {
    return Promise.all(
      named.map(async (one) => ({ ...one, source: await this.sourceOf(one.digest) })),
    );
  }
}
