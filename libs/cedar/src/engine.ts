import type { DetailedError, PolicyJson, Response } from '@cedar-policy/cedar-wasm/nodejs';
import { LRUCache } from 'lru-cache';
import { keepMentioned, type Mentions, mentionsOf, unionOf } from './mentions.ts';
import { type Outline, outlineOf } from './outline.ts';
import { type Read, readsOf } from './reads.ts';
import { type Call, callOf, type CedarRequest, InputError } from './request.ts';
import { type Cedar, joinSources, loadCedar } from './wasm.ts';

/** The same `id` must always name the same sources. */
export interface PolicySet {
  id: string;
  sources: string[];
}

export interface CedarResult {
  decision: 'allow' | 'deny';
  reason:
    | 'permitted'
    | 'forbidden'
    | 'no_permit'
    | 'forbid_errored'
    | 'policy_invalid'
    | InputError['reason'];
  /** The statements that settled it: `policy0`, `policy1` and so on, in the order of the text. */
  rules: string[];
  errors: string[];
}

interface Analysis {
  statements: Record<string, string>;
  forbids: Set<string>;
  mentions: Mentions;
  outlines: Outline[];
  /** Most rules read little or nothing of a call, so the next input is often the same. */
  last?: { input: string; result: CedarResult };
}

/** A parsed set holds about 20 KB, and Cedar can free one only by replacing it. */
const PARSED_SETS = 1_024;
const ANALYSED_SETS = 20_000;
const MAX_REMEMBERED_INPUT = 2_048;
const MAX_ERROR_LENGTH = 500;

function deny(reason: CedarResult['reason'], errors: string[], rules: string[] = []): CedarResult {
  return {
    decision: 'deny',
    reason,
    rules,
    errors: errors.map((text) => text.slice(0, MAX_ERROR_LENGTH)),
  };
}

function succeeded<Answer extends { type: 'success' }>(
  answer: Answer | { type: 'failure'; errors: DetailedError[] },
): Answer {
  if (answer.type === 'failure') throw new SyntaxError(answer.errors[0]?.message);
  return answer;
}

/** Cedar skips a rule that errors. For a `forbid` that would fail open, so here it denies. */
function resultOf({ decision, diagnostics }: Response, forbids: Set<string>): CedarResult {
  const rules = diagnostics.reason.toSorted();
  const errors = diagnostics.errors
    .map(({ policyId, error }) => `${policyId}: ${error.message}`)
    .sort();
  if (decision === 'deny') return deny(rules.length > 0 ? 'forbidden' : 'no_permit', errors, rules);
  const broken = diagnostics.errors.map(({ policyId }) => policyId).filter((id) => forbids.has(id));
  if (broken.length > 0) return deny('forbid_errored', errors, broken.sort());
  return { ...deny('permitted', errors, rules), decision };
}

/** Evaluates policy sets. Whatever goes wrong, the answer is a denial and the engine works on. */
export class CedarEngine {
  private cedar: Cedar = loadCedar();
  readonly version: string = this.cedar.getCedarVersion();
  private readonly analyses = new LRUCache<string, Analysis>({ max: ANALYSED_SETS });
  private readonly slots = new LRUCache<string, string>({ max: PARSED_SETS });

  evaluate(set: PolicySet, request: CedarRequest): CedarResult {
    try {
      const analysis = this.analyse(set);
      const call = callOf(this.mentioned(set, request));
      const input = JSON.stringify(call);
      if (analysis.last?.input === input) return analysis.last.result;
      const result = this.authorize(set.id, analysis, call);
      if (input.length <= MAX_REMEMBERED_INPUT) analysis.last = { input, result };
      return result;
    } catch (error) {
      if (error instanceof InputError) return deny(error.reason, [error.message]);
      return deny('policy_invalid', [String(error)]);
    }
  }

  /** The request, cut down to what the sets mention. Each decides it just as it would the whole. */
  mentioned(sets: PolicySet | PolicySet[], request: CedarRequest): CedarRequest {
    const { context, resource } = Array.isArray(sets)
      ? sets.map((set) => this.mentionsIn(set)).reduce(unionOf)
      : this.mentionsIn(sets);
    const attrs = keepMentioned(request.resource.attrs ?? {}, resource) as Record<string, unknown>;
    return {
      ...request,
      resource: { ...request.resource, attrs },
      context: keepMentioned(request.context, context) as Record<string, unknown>,
    };
  }

  /** The text of each statement, by its id. */
  statementsOf(set: PolicySet): Record<string, string> {
    return this.analyse(set).statements;
  }

  /** The statements in the order of the text. Throws if it does not parse. */
  outlinesOf(set: PolicySet): Outline[] {
    return this.analyse(set).outlines;
  }

  /** The attributes that a statement names. No call needs them, so they are not kept. */
  readsOf({ text }: Outline): Read[] {
    return readsOf(succeeded(this.use((cedar) => cedar.policyToJson(text))).json);
  }

  /** The members of `context` that the rules name. */
  contextKeysOf(set: PolicySet): Iterable<string> {
    return this.mentionsIn(set).context.members.keys();
  }

  /** A set that does not parse reads nothing, since it denies every request. */
  private mentionsIn(set: PolicySet): Mentions {
    try {
      return this.analyse(set).mentions;
    } catch (error) {
      if (error instanceof SyntaxError) return mentionsOf([]);
      throw error;
    }
  }

  private authorize(id: string, { statements, forbids }: Analysis, call: Call): CedarResult {
    let slot = this.slots.get(id);
    if (slot === undefined) {
      const free =
        (this.slots.size === PARSED_SETS ? this.slots.pop() : undefined) ?? `${this.slots.size}`;
      succeeded(this.use((cedar) => cedar.preparsePolicySet(free, { staticPolicies: statements })));
      this.slots.set(id, (slot = free));
    }
    const answer = this.use((cedar) =>
      cedar.statefulIsAuthorized({ ...call, preparsedPolicySetId: slot }),
    );
    if (answer.type === 'success') return resultOf(answer.response, forbids);
    return deny(
      'input_unrepresentable',
      answer.errors.map(({ message }) => message),
    );
  }

  private analyse({ id, sources }: PolicySet): Analysis {
    let analysis = this.analyses.get(id);
    if (analysis) return analysis;
    const parts = succeeded(this.use((cedar) => cedar.policySetTextToParts(joinSources(sources))));
    if (parts.policy_templates.length > 0) throw new SyntaxError('A policy has an unfilled slot.');
    // The parts come sorted by id as text, so policy10 precedes policy2.
    const ids = parts.policies.map((_, index) => `policy${index}`).sort();
    const parsed: PolicyJson[] = parts.policies.map(
      (text) => succeeded(this.use((cedar) => cedar.policyToJson(text))).json,
    );
    analysis = {
      statements: Object.fromEntries(
        ids.map((statement, index) => [statement, parts.policies[index] ?? '']),
      ),
      forbids: new Set(ids.filter((_, index) => parsed[index]?.effect === 'forbid')),
      mentions: mentionsOf(parsed),
      outlines: parsed
        .map((policy, index) => outlineOf(ids[index] ?? '', parts.policies[index] ?? '', policy))
        .sort((a, b) => a.id.length - b.id.length),
    };
    this.analyses.set(id, analysis);
    return analysis;
  }

  private use<Answer>(call: (cedar: Cedar) => Answer): Answer {
    try {
      return call(this.cedar);
    } catch (error) {
      this.cedar = loadCedar();
      this.slots.clear();
      throw error;
    }
  }
}
