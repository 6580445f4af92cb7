import { Bus } from '@handfast/bus';
import { FindHostedAgent } from '@handfast/contracts';
import { type Decision, decideCall } from '@handfast/decision';
import { hasCode } from '@handfast/errors';
import type { EventKey } from '@handfast/event-log';
import { dutiesOf } from '@handfast/obligations';
import { Injectable } from '@nestjs/common';
import { isCounted, type Outcome, Quotas } from '../obligations/quotas.ts';
import { type Decided, DecisionRecords } from '../records/decision-records.ts';
import type { Case } from '../standings/case.ts';
import { Repeats } from './repeats.ts';

type Admitted = Case & Required<Pick<Case, 'rules' | 'access'>>;

const isCountedHere = ({ inputs, rules }: Admitted): boolean =>
  !inputs.outbound && isCounted(rules);

/** Decides the message of a caller who has access, and commits it if it is allowed. */
@Injectable()
export class Verdicts {
  constructor(
    private readonly records: DecisionRecords,
    private readonly repeats: Repeats,
    private readonly quotas: Quotas,
    private readonly bus: Bus,
  ) {}

  /** Gives the allow, which for a repeat is the first one, or else the denial to record. */
  async reach(
    call: Admitted,
    taskId: string,
    key: EventKey | undefined,
  ): Promise<Decided | Decision> {
    const { inputs, rules } = call;
    await this.addDeclarations(call);

    const known = this.repeats.suspectsNext() ? await this.repeats.firstOf(key) : undefined;
    const decide = (): Outcome => {
      const decision = decideCall(inputs, rules);
      if (known || decision.decision === 'deny') return { decision };
      return { decision, entry: this.records.entryOf(call, decision, taskId, key) };
    };
    for (;;) {
      try {
        const { decision, entry } = await (isCountedHere(call)
          ? this.quotas.decide({ call, decide })
          : this.commit(decide()));
        // A repeat reuses what the first call spent, but not authority that has ended since.
        if (decision.reason === 'authority_denied') return decision;
        return entry?.decided ?? known ?? (await this.repeats.firstOf(key)) ?? decision;
      } catch (error) {
        if (!hasCode(error, 'key_taken')) throw error;
        const first = await this.repeats.firstOf(key);
        if (first) return first;
      }
    }
  }

  /**
   * Judges again an allow under which nothing was delivered, and gives it back or else the denial.
   * The call has paid already, so it is judged by the counts from before it did.
   */
  async review(call: Admitted, key: EventKey | undefined): Promise<Decided | Decision | undefined> {
    const first = await this.repeats.firstOf(key);
    if (!first) return undefined;
    const { inputs, rules } = call;
    await this.addDeclarations(call);
    const then = (await this.records.find(first.id))?.content?.inputs;
    const decide = (): Outcome => {
      if (then?.usage) inputs.usage = { ...inputs.usage, ...then.usage };
      if (then?.consent) inputs.consent = then.consent;
      return { decision: decideCall(inputs, rules) };
    };
    const { decision } = isCountedHere(call)
      ? await this.quotas.decide({ call, decide })
      : decide();
    return decision.decision === 'deny' ? decision : first;
  }

  private async commit(outcome: Outcome): Promise<Outcome> {
    if (outcome.entry) await this.records.commit(outcome.entry);
    return outcome;
  }

  /** They are read afresh, and only for the calls that they bear on. */
  private async addDeclarations({ inputs, rules }: Admitted): Promise<void> {
    if (inputs.call?.claim === undefined && dutiesOf(rules.terms.obligations).runtime.length === 0)
      return;
    const { agent } = await this.bus.call(FindHostedAgent, { did: inputs.callee.did });
    if (!agent?.runtime) return;
    const { enforcesActions, obligations } = agent.runtime;
    inputs.runtime = { enforcesActions, obligations };
  }
}
