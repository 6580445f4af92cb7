import { Handles } from '@handfast/bus';
import {
  type AllowedCall,
  type CallQuery,
  GetUsage,
  ListNotifications,
  type Page,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { gaugesOf } from '@handfast/decision';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { connectionNotFound } from '../connections/connection.ts';
import { Standings } from '../standings/standings.ts';
import { guardrailsOf } from '../guardrails/guardrails.ts';
import type { Tables } from '../migrations.ts';
import { AllowedCalls, matching } from './allowed-calls.ts';
import type { ObligationTables } from './tables.ts';
import { meteredIn } from '../records/accounts.ts';
import { readUsage } from './usage.ts';

/** What an owner is told of a connection's calls. */
@Controller()
export class ReportsController {
  constructor(
    private readonly db: Kysely<Tables & ObligationTables>,
    private readonly calls: AllowedCalls,
    private readonly standings: Standings,
  ) {}

  @Handles(ListNotifications)
  async notifications(query: CallQuery): Promise<Page<AllowedCall>> {
    const rows = await this.db
      .selectFrom('notifications')
      .selectAll()
      .where(matching(query))
      .orderBy('position', 'desc')
      .limit(query.limit + 1)
      .execute();
    return this.calls.pageOf(rows, query.limit, () => ({}));
  }

  @Handles(GetUsage)
  async usage({ connectionId }: RequestOf<typeof GetUsage>): Promise<ReplyOf<typeof GetUsage>> {
    const row = await this.db
      .selectFrom('connections')
      .select([
        'terms_digest',
        'subject',
        'audience',
        'agreement',
        'line',
        'kind',
        'partner',
        guardrailsOf(sql`subject`).as('guardrails'),
      ])
      .where('id', '=', connectionId)
      .executeTakeFirst();
    if (!row) throw connectionNotFound(connectionId);
    const rules = await this.standings.rulesOf(row.terms_digest, row.guardrails);
    const gauges = [...new Map(gaugesOf(rules).map((one) => [JSON.stringify(one), one])).values()];
    const accounts = meteredIn({ ...row, connectionId, caller: row.audience, callee: row.subject });
    const used = await readUsage(
      this.db,
      gauges.map((gauge) => ({ ...gauge, account: accounts[gauge.per ?? 'own'] })),
    );
    return {
      connectionId,
      isCountedByPartner: row.kind === 'remote' && row.partner === row.subject,
      quotas: gauges.map((gauge, index) => ({ ...gauge, used: used[index] ?? 0 })),
    };
  }
}
