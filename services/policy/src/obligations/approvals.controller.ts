import { Handles } from '@handfast/bus';
import {
  type AllowedCall,
  AnswerApproval,
  type Approval,
  type ApprovalOutcome,
  type ApprovalStatus,
  GetApproval,
  ListApprovals,
  type Page,
  type PolicyEvent,
  type ReplyOf,
  type RequestOf,
  TrackApprovals,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { dutiesOf, isConsent } from '@handfast/obligations';
import { Background, type Progress } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { DecisionRecords, streamOf } from '../records/decision-records.ts';
import { Standings } from '../standings/standings.ts';
import { AllowedCalls, matching } from './allowed-calls.ts';
import { approvalDecider, approvalNotFound } from './approval.ts';
import type { ObligationTables } from './tables.ts';

const EXPIRIES_AT_ONCE = 200;

type Row = ObligationTables['approvals'];

function stateOf(row: Row): Omit<Approval, keyof AllowedCall> {
  const { status, expires_at: expiresAt, settled_at: settledAt, settled_by: settledBy } = row;
  return { status, expiresAt, settledAt, settledBy };
}

@Controller()
export class ApprovalsController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<ObligationTables>,
    private readonly calls: AllowedCalls,
    private readonly records: DecisionRecords,
    private readonly standings: Standings,
    background: Background,
  ) {
    background.repeat('expire approvals', { everyMs: 1_000 }, () => this.expire());
  }

  @Handles(ListApprovals)
  async list({ status, ...query }: RequestOf<typeof ListApprovals>): Promise<Page<Approval>> {
    let rows = this.db.selectFrom('approvals').selectAll().where(matching(query));
    if (status) rows = rows.where('status', '=', status);
    const found = await rows
      .orderBy('position', 'desc')
      .limit(query.limit + 1)
      .execute();
    return this.calls.pageOf(found, query.limit, stateOf);
  }

  @Handles(GetApproval)
  async get({ id }: RequestOf<typeof GetApproval>): Promise<ReplyOf<typeof GetApproval>> {
    const row = await this.db
      .selectFrom('approvals')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirst();
    const termsDigest = row && (await this.records.find(id))?.decided.termsDigest;
    if (!row || !termsDigest) throw approvalNotFound(id);
    const { terms } = await this.standings.rulesOf(termsDigest);
    const prompts = dutiesOf(terms.obligations)
      .gateway.filter(isConsent)
      .flatMap(({ prompt }) => prompt ?? []);
    return { ...(await this.calls.viewOf(row)), ...stateOf(row), prompts };
  }

  @Handles(AnswerApproval)
  async answer({ id, outcome, actor }: RequestOf<typeof AnswerApproval>): Promise<Approval> {
    const status = await this.settle(id, outcome, actor);
    const approval = await this.get({ id });
    if (status === outcome) return approval;
    const by = status !== 'expired' && approval.settledBy ? `, by ${approval.settledBy}` : '';
    throw new HandfastError(
      'approval_settled',
      `The call is no longer held. Its approval is ${status}${by}.`,
    );
  }

  @Handles(TrackApprovals)
  async track({
    awaited,
    ended,
  }: RequestOf<typeof TrackApprovals>): Promise<ReplyOf<typeof TrackApprovals>> {
    const among = (ids: string[]): Promise<Pick<Row, 'id' | 'status'>[]> =>
      this.db
        .selectFrom('approvals')
        .select(['id', 'status'])
        .where(sql<boolean>`id = any(${ids})`)
        .execute();
    const open =
      ended.length > 0 ? (await among(ended)).filter(({ status }) => status === 'pending') : [];
    await Promise.all(open.map(({ id }) => this.settle(id, 'withdrawn')));
    const rows = await among(awaited);
    return {
      settled: rows.flatMap(({ id, status }) =>
        status === 'pending' ? [] : { id, outcome: status },
      ),
    };
  }

  private async expire(): Promise<Progress> {
    const next = await this.db
      .selectFrom('approvals')
      .select(['id', 'expires_at'])
      .where(sql<boolean>`status = 'pending'`)
      .orderBy('expires_at')
      .limit(EXPIRIES_AT_ONCE)
      .execute();
    if (next.length === 0) return 'idle';
    const due = next.filter(({ expires_at: at }) => new Date(at) <= new Date());
    await Promise.all(due.map(({ id }) => this.settle(id, 'expired')));
    return due.length === EXPIRIES_AT_ONCE;
  }

  private async settle(
    id: string,
    outcome: ApprovalOutcome,
    actor?: string,
  ): Promise<ApprovalStatus> {
    const command = { id, outcome, now: new Date().toISOString() };
    return (await this.log.execute(streamOf(id), approvalDecider, command, { actor })).status;
  }
}
