import { type ArpaRecord, executionReceiptOf } from '@handfast/arpa';
import { Bus, Handles } from '@handfast/bus';
import {
  FindHostedAgent,
  GetExecution,
  GetExecutionReceipt,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Proofs, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely } from 'kysely';
import { DecisionRecords } from '../records/decision-records.ts';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';

/** A receipt is made from the task and its decision when it is asked for, so a call costs no signature. */
@Controller()
export class ReceiptsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly records: DecisionRecords,
    private readonly proofs: Proofs,
    private readonly bus: Bus,
  ) {}

  @Handles(GetExecutionReceipt)
  async get(request: RequestOf<typeof GetExecutionReceipt>): Promise<ArpaRecord> {
    const execution = await this.bus.call(GetExecution, request);
    const { decided } = (await this.records.find(execution.decisionId)) ?? {};
    if (!decided)
      throw new HandfastError('record_not_found', "The task's decision is not on record.");
    const { callee: did, snapshot, decision } = decided;
    const [{ agent_id: agentId }, { agent: hosted }] = await Promise.all([
      this.db
        .selectFrom('registrations')
        .select('agent_id')
        .where('did', '=', did)
        .executeTakeFirstOrThrow(),
      this.bus.call(FindHostedAgent, { did }),
    ]);
    return this.proofs.sign(
      executionReceiptOf(execution, {
        issuer: this.settings.HANDFAST_PUBLIC_URL,
        agentId,
        snapshot,
        interfaceUri: hosted && `${hosted.baseUrl}a2a`,
        allowed: decision === 'allow',
      }),
    );
  }
}
