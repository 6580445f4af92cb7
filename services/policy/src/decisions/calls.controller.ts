import { Handles } from '@handfast/bus';
import {
  type Access,
  DecideCall,
  isAnonymous,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import {
  actionOf,
  callFactsOf,
  checkAccess,
  type Decision,
  decideCall,
  isTokenReason,
  userIn,
} from '@handfast/decision';
import { counter } from '@handfast/telemetry';
import { Controller } from '@nestjs/common';
import { AssertedFacts } from '../authority/asserted-facts.ts';
import { ObservedCases } from '../observing/observed-cases.ts';
import { SealingWatch } from '../sealing/sealing-watch.ts';
import { DecisionRecords } from '../records/decision-records.ts';
import type { Case } from '../standings/case.ts';
import { Gate } from './gate.ts';
import { PartyMetrics } from './party-metrics.ts';
import { Repeats } from './repeats.ts';
import { Verdicts } from './verdicts.ts';

type Reply = ReplyOf<typeof DecideCall>;

const ALLOWED = { decision: 'allow', reason: 'permitted' };

@Controller()
export class CallsController {
  private readonly decisions = counter('decisions', 'Decisions on calls, by reason.');
  private readonly observedCalls = counter(
    'observed_calls',
    'Calls allowed only by observing, by the reason that would have denied them.',
  );

  constructor(
    private readonly gate: Gate,
    private readonly records: DecisionRecords,
    private readonly repeats: Repeats,
    private readonly verdicts: Verdicts,
    private readonly assertedFacts: AssertedFacts,
    private readonly observed: ObservedCases,
    private readonly sealing: SealingWatch,
    private readonly parties: PartyMetrics,
  ) {}

  @Handles(DecideCall)
  async decide({
    taskId,
    message,
    beside,
    undelivered,
    ...credentials
  }: RequestOf<typeof DecideCall>): Promise<Reply> {
    this.sealing.assertKeepingUp();
    const call = await this.gate.caseOf(credentials);
    const { inputs, rules, access } = call;
    // Nothing of the message is kept unless its sender may use the connection.
    if (!rules || !access || checkAccess(inputs, rules.terms))
      return this.refuse(call, decideCall(inputs, rules), taskId);

    this.observed.count(call);
    inputs.call = callFactsOf(message, rules, inputs.time, beside);
    if (this.assertedFacts.areNeeded(inputs, message))
      inputs.asserted = await this.assertedFacts.of(message);
    const user = userIn(inputs.user);
    // One user's message repeats no other's, and a workload's next token may repeat that of its last.
    const digest = inputs.call.digest + (user ? JSON.stringify([user.issuer, user.sub]) : '');
    // One caller with no credential must not be given another's task, as if it were a repeat.
    const key = isAnonymous(access)
      ? undefined
      : await this.repeats.keyOf(access, digest, access.via && credentials.bearer);
    const admitted = { ...call, rules, access };
    const verdict =
      (undelivered && (await this.verdicts.review(admitted, key))) ||
      (await this.verdicts.reach(admitted, taskId, key));
    if ('decision' in verdict) return this.refuse(call, verdict, taskId);
    this.decisions.add(1, ALLOWED);
    this.parties.count(call, 'allow');
    if (verdict.data.observed) this.observedCalls.add(1, { reason: verdict.data.observed.reason });
    return {
      decision: 'allow',
      access,
      recordId: verdict.id,
      taskId: verdict.data.taskId ?? taskId,
      repeat: !verdict.isNew,
      held: verdict.data.held,
      asserted: inputs.asserted?.request || inputs.asserted?.actors ? inputs.asserted : undefined,
      user: user && { sub: user.sub, iss: user.iss, issuer: user.issuer },
      action: actionOf(inputs.call),
      obligations: inputs.outbound ? [] : rules.terms.obligations,
    };
  }

  private async refuse(call: Case, decision: Decision, taskId: string): Promise<Reply> {
    const { reason, authority, obligation } = decision;
    const owner: Access | undefined =
      isTokenReason(reason) || reason === 'direction_not_granted' ? undefined : call.access;
    const { recordId, isOwn } = await this.records.recordRefusal(
      call,
      decision,
      owner ? taskId : null,
    );
    this.decisions.add(1, { decision: 'deny', reason });
    this.parties.count(call, 'deny');
    return {
      decision: 'deny',
      access: owner && isOwn && !isAnonymous(owner) ? owner : null,
      refusal: { reason, authority, obligation, recordId },
    };
  }
}
