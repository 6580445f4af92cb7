import { Handles } from '@handfast/bus';
import {
  type Access,
  CheckAccess,
  ConfirmAccess,
  type Credentials,
  DecideCall,
  ExplainDecision,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { callFactsOf, checkAccess, decideCall, isTokenReason } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { DecisionRecords } from './decision-records.ts';
import { type Case, Gate } from './gate.ts';
import { Standings } from './standings.ts';

@Controller()
export class DecisionsController {
  constructor(
    private readonly gate: Gate,
    private readonly records: DecisionRecords,
    private readonly standings: Standings,
  ) {}

  @Handles(DecideCall)
  async decide({
    taskId,
    message,
    ...credentials
  }: RequestOf<typeof DecideCall>): Promise<ReplyOf<typeof DecideCall>> {
    const call = await this.gate.caseOf(credentials);
    const { inputs, rules, access } = call;
    // Nothing of the message is kept unless its sender may use the connection.
    if (rules && !checkAccess(inputs, rules.terms))
      inputs.call = callFactsOf(message, rules, inputs.time);
    const decision = decideCall(inputs, rules);
    if (access && decision.decision === 'allow') {
      return {
        decision: 'allow',
        access,
        recordId: await this.records.record(call, decision, taskId),
      };
    }

    const { reason, authority } = decision;
    const ownsTask = access && !isTokenReason(reason) && reason !== 'direction_not_granted';
    const { recordId, isOwn } = await this.records.recordRefusal(
      call,
      decision,
      ownsTask ? taskId : null,
    );
    return {
      decision: 'deny',
      access: ownsTask && isOwn ? access : null,
      refusal: { reason, authority, recordId },
    };
  }

  @Handles(CheckAccess)
  async check(credentials: Credentials): Promise<ReplyOf<typeof CheckAccess>> {
    return this.admit(await this.gate.caseOf(credentials));
  }

  @Handles(ConfirmAccess)
  async confirm(access: Access): Promise<ReplyOf<typeof ConfirmAccess>> {
    return this.admit(await this.gate.caseOfKnown(access));
  }

  @Handles(ExplainDecision)
  async explain({
    id,
  }: RequestOf<typeof ExplainDecision>): Promise<ReplyOf<typeof ExplainDecision>> {
    const found = await this.records.find(id);
    if (!found) throw new HandfastError('record_not_found', `No decision has the id ${id}.`);
    const { decision, reason, authority, termsDigest, rules: fired } = found.decided;
    const rules = termsDigest === null ? undefined : await this.standings.rulesOf(termsDigest);
    const textOf = (rule: string): string => rules?.engine.statementsOf(rules.policies)[rule] ?? '';
    return {
      id,
      decision,
      reason,
      authority,
      rules: fired.map((rule) => ({ id: rule, text: textOf(rule) })),
      errors: found.content?.errors ?? [],
      inputs: found.content?.inputs ?? null,
    };
  }

  private async admit(request: Case): Promise<ReplyOf<typeof CheckAccess>> {
    const denial = checkAccess(request.inputs, request.rules?.terms);
    if (!denial) return { access: request.access as Access };
    const { recordId } = await this.records.recordRefusal(request, denial, null);
    return { refusal: { reason: denial.reason, authority: denial.authority, recordId } };
  }
}
