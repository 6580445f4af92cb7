import { BUILT_IN_CATALOG, type Catalog, catalogOf, type Proposal } from '@handfast/arp';
import { CedarEngine } from '@handfast/cedar';
import { assertWorkable, type DecisionInputs } from '@handfast/decision';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { ScopeTables } from './imports.ts';

@Injectable()
export class Scopes {
  constructor(
    private readonly db: Kysely<ScopeTables>,
    private readonly engine: CedarEngine,
  ) {}

  /** The built-in scopes and the imported ones. */
  async catalog(): Promise<Catalog> {
    const rows = await this.db.selectFrom('scopes').select('scope').execute();
    return catalogOf([...BUILT_IN_CATALOG.scopes, ...rows.map(({ scope }) => scope)]);
  }

  /** For terms that this gateway would enforce. */
  assertWorkable(
    draft: Proposal,
    catalog: Catalog,
    runtime: DecisionInputs['runtime'] | null,
  ): Promise<void> {
    return assertWorkable(this.engine, draft, catalog, runtime ?? undefined);
  }
}
