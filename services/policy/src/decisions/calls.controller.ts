import { Handles } from '@handfast/bus';
import { type Access, DecideCall, type ReplyOf, type RequestOf } from '@handfast/contracts';
import {
  actionOf,
  callFactsOf,
  checkAccess,
  type Decision,
  decideCall,
  isTokenReason,
} from '@handfast/decision';
import { hasCode } from '@handfast/errors';
import type { EventKey } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { type Decided, DecisionRecords } from './decision-records.ts';
import { type Case, Gate } from './gate.ts';
import { Repeats } from './repeats.ts';

type Reply = ReplyOf<typeof DecideCall>;

@Controller()
export class CallsController {
  constructor(
    private readonly gate: Gate,
    private readonly records: DecisionRecords,
    private readonly repeats: Repeats,
  ) {}

  @Handles(DecideCall)
  async decide({ taskId, message, ...credentials }: RequestOf<typeof DecideCall>): Promise<Reply> {
    const call = await this.gate.caseOf(credentials);
    const { inputs, rules, access } = call;
    // Nothing of the message is kept unless its sender may use the connection.
    if (!rules || !access || checkAccess(inputs, rules.terms))
      return this.refuse(call, decideCall(inputs, rules), taskId);

    inputs.call = callFactsOf(message, rules, inputs.time);
    const key = this.repeats.keyOf(access, inputs.call.digest, credentials.bearer);
    const decision = decideCall(inputs, rules);
    const allowed =
      decision.decision === 'allow'
        ? await this.commit(call, decision, taskId, key)
        : await this.repeats.firstOf(key);
    if (!allowed) return this.refuse(call, decision, taskId);
    return {
      decision: 'allow',
      access,
      recordId: allowed.id,
      taskId: allowed.data.taskId ?? taskId,
      repeat: !allowed.isNew,
      action: actionOf(inputs.call),
      obligations: rules.terms.obligations,
    };
  }

  private async commit(
    call: Case,
    decision: Decision,
    taskId: string,
    key: EventKey | undefined,
  ): Promise<Decided> {
    for (;;) {
      try {
        return await this.records.record(call, decision, taskId, key);
      } catch (error) {
        if (!hasCode(error, 'key_taken')) throw error;
        const first = await this.repeats.firstOf(key);
        if (first) return first;
      }
    }
  }

  private async refuse(call: Case, decision: Decision, taskId: string): Promise<Reply> {
    const { reason, authority } = decision;
    const owner: Access | undefined =
      isTokenReason(reason) || reason === 'direction_not_granted' ? undefined : call.access;
    const { recordId, isOwn } = await this.records.recordRefusal(
      call,
      decision,
      owner ? taskId : null,
    );
    return {
      decision: 'deny',
      access: owner && isOwn ? owner : null,
      refusal: { reason, authority, recordId },
    };
  }
}
