import { Bus, Handles } from '@handfast/bus';
import {
  AssertUnarchived,
  ExplainDecision,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { statementOf } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { ObligationTables } from '../obligations/tables.ts';
import { DecisionRecords } from '../records/decision-records.ts';
import { Standings } from '../standings/standings.ts';
import { groundsOf } from './grounds.ts';

@Controller()
export class ExplainController {
  constructor(
    private readonly records: DecisionRecords,
    private readonly standings: Standings,
    private readonly db: Kysely<ObligationTables>,
    private readonly bus: Bus,
  ) {}

  @Handles(ExplainDecision)
  async explain({
    id,
  }: RequestOf<typeof ExplainDecision>): Promise<ReplyOf<typeof ExplainDecision>> {
    const found = await this.records.find(id);
    if (!found) {
      await this.bus.call(AssertUnarchived, { id });
      throw new HandfastError('record_not_found', `No decision has the id ${id}.`);
    }
    const { rules: fired, ...decided } = found.decided;
    const rules = await this.standings.rulesBehind(found.decided, found.content?.inputs);
    return {
      ...decided,
      id,
      rules: [...fired, ...(decided.observed?.rules ?? [])].map((rule) => ({
        id: rule,
        text: rules ? statementOf(rules, rule) : '',
      })),
      ...groundsOf(found.decided, found.content, rules),
      approval: decided.held && (await this.approvalOf(id)),
      errors: found.content?.errors ?? [],
      client: found.content?.client,
      inputs: found.content?.inputs ?? null,
      messageErased: found.content?.messageErased,
    };
  }

  private approvalOf(id: string): Promise<ReplyOf<typeof ExplainDecision>['approval']> {
    return this.db
      .selectFrom('approvals')
      .select(['status', 'settled_at as settledAt', 'settled_by as settledBy'])
      .where('id', '=', id)
      .executeTakeFirst();
  }
}
