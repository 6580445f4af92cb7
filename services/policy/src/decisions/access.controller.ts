import { Handles } from '@handfast/bus';
import {
  type Access,
  CheckAccess,
  ConfirmAccess,
  type Credentials,
  type ReplyOf,
} from '@handfast/contracts';
import { checkAccess } from '@handfast/decision';
import { Controller } from '@nestjs/common';
import { DecisionRecords } from './decision-records.ts';
import { type Case, Gate } from './gate.ts';

/** Requests that carry no message. */
@Controller()
export class AccessController {
  constructor(
    private readonly gate: Gate,
    private readonly records: DecisionRecords,
  ) {}

  @Handles(CheckAccess)
  async check(credentials: Credentials): Promise<ReplyOf<typeof CheckAccess>> {
    return this.admit(await this.gate.caseOf(credentials));
  }

  @Handles(ConfirmAccess)
  async confirm(access: Access): Promise<ReplyOf<typeof ConfirmAccess>> {
    return this.admit(await this.gate.caseOfKnown(access));
  }

  private async admit(request: Case): Promise<ReplyOf<typeof CheckAccess>> {
    const denial = checkAccess(request.inputs, request.rules?.terms);
    if (!denial) return { access: request.access as Access };
    const { recordId } = await this.records.recordRefusal(request, denial, null);
    return { refusal: { reason: denial.reason, authority: denial.authority, recordId } };
  }
}
