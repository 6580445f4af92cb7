import { isDeepStrictEqual } from 'node:util';
import type { Terms } from '@handfast/arp';
import type { CedarEngine } from '@handfast/cedar';
import type { Exhibit, ExportVisitor, LedgerRecord } from '@handfast/evidence';
import { decideCall } from './decide-call.ts';
import { Decision } from './decision.ts';
import { isUnfitForGuardrail } from './guardrails.ts';
import type { DecisionInputs } from './inputs.ts';
import { observedRulesOf } from './observing.ts';
import { type Rules, rulesOf } from './rules.ts';

export interface Difference {
  id: string;
  index: number;
  recorded: Partial<Decision>;
  /** Or why the inputs could not be decided on. */
  replayed: Partial<Decision> | { error: string };
}

export interface ReplayReport {
  decisions: number;
  reproduced: number;
  erased: number;
  differing: number;
  /** The first of those that differ. */
  differences: Difference[];
  /** The versions of Cedar: those that the gateway ran, and the one that replayed. */
  engines: { recorded: string[]; replayed: string };
}

const MAX_DIFFERENCES = 100;

/** Cedar's messages are left out: their wording is not part of a decision. */
const COMPARED = Object.keys(Decision.shape).filter((member) => member !== 'errors');

function verdictOf(decided: Record<string, unknown>): Partial<Decision> {
  const members = COMPARED.map((member) => [member, decided[member]]);
  return JSON.parse(JSON.stringify(Object.fromEntries(members))) as Partial<Decision>;
}

/** Decides each decision of an export again, from its recorded inputs, with the gateway's function. */
export class Replayer implements ExportVisitor {
  readonly report: ReplayReport;
  private readonly terms = new Map<string, Terms>();
  private readonly guardrails = new Map<string, string>();

  constructor(private readonly engine: CedarEngine) {
    const engines = { recorded: [], replayed: engine.version };
    const counts = { decisions: 0, reproduced: 0, erased: 0, differing: 0 };
    this.report = { ...counts, differences: [], engines };
  }

  exhibit({ exhibit, digest, text }: Exhibit): void {
    if (exhibit === 'terms') this.terms.set(digest, JSON.parse(text) as Terms);
    if (exhibit === 'guardrail') this.guardrails.set(digest, text);
  }

  record({ id, kind, type, data }: LedgerRecord, content: Buffer | undefined, index: number): void {
    const { report } = this;
    if (type === 'EngineChanged' && !report.engines.recorded.includes(data.cedar as string))
      report.engines.recorded.push(data.cedar as string);
    if (kind !== 'decision') return;
    report.decisions += 1;
    // The export fails verification unless a sealed erasure accounts for each of these.
    if (!content) return void (report.erased += 1);

    const recorded = verdictOf(data);
    const replayed = this.decide(content, recorded);
    if (isDeepStrictEqual(recorded, replayed)) report.reproduced += 1;
    else if (report.differing++ < MAX_DIFFERENCES)
      report.differences.push({ id, index, recorded, replayed });
  }

  private decide(content: Buffer, recorded: Partial<Decision>): Difference['replayed'] {
    try {
      const { inputs } = JSON.parse(content.toString()) as { inputs: DecisionInputs };
      if (inputs.format !== 1) return { error: 'The inputs have a newer format.' };
      const decision = decideCall(inputs, this.rulesOf(inputs));
      // 0.1.0 recorded this same denial as the guardrail's fault.
      const isRenamed =
        recorded.reason === 'guardrail_error' &&
        isUnfitForGuardrail(decision, inputs.guardrails ?? []);
      return verdictOf(isRenamed ? { ...decision, reason: recorded.reason } : decision);
    } catch (error) {
      return { error: (error as Error).message };
    }
  }

  private rulesOf({ token, callee, observing, guardrails }: DecisionInputs): Rules | undefined {
    const texts = guardrails?.flatMap((named) => {
      const source = this.guardrails.get(named.digest);
      return source === undefined ? [] : { ...named, source };
    });
    if (token.check !== 'genuine')
      return observing && observedRulesOf(this.engine, callee.did, observing, texts);
    const terms = this.terms.get(token.termsDigest);
    if (!terms) throw new TypeError('The inputs name terms that the record does not.');
    return rulesOf(this.engine, terms, token.termsDigest, texts);
  }
}
