import { Handles } from '@handfast/bus';
import {
  type Access,
  CheckAccess,
  ConfirmAccess,
  type Credentials,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { checkAccess, checkAssertions } from '@handfast/decision';
import { Controller } from '@nestjs/common';
import { AssertedFacts } from '../authority/asserted-facts.ts';
import { DecisionRecords } from '../records/decision-records.ts';
import type { Case } from '../standings/case.ts';
import { Gate } from './gate.ts';

/** Requests that carry no message. */
@Controller()
export class AccessController {
  constructor(
    private readonly gate: Gate,
    private readonly records: DecisionRecords,
    private readonly assertedFacts: AssertedFacts,
  ) {}

  @Handles(CheckAccess)
  async check(credentials: Credentials): Promise<ReplyOf<typeof CheckAccess>> {
    return this.admit(await this.gate.caseOf(credentials));
  }

  @Handles(ConfirmAccess)
  async confirm({
    asserted,
    ...access
  }: RequestOf<typeof ConfirmAccess>): Promise<ReplyOf<typeof ConfirmAccess>> {
    const request = await this.gate.caseOfKnown(access);

    if (asserted) request.inputs.asserted = await this.assertedFacts.refreshed(asserted);
    request.underWay = true;
    return this.admit(request);
  }

  private async admit(request: Case): Promise<ReplyOf<typeof CheckAccess>> {
    const denial =
      checkAccess(request.inputs, request.rules?.terms) ?? checkAssertions(request.inputs);
    if (!denial) return { access: request.access as Access };
    const { recordId } = await this.records.recordRefusal(request, denial, null);
    return { refusal: { reason: denial.reason, authority: denial.authority, recordId } };
  }
}
