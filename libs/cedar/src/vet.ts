import type { DetailedError } from '@cedar-policy/cedar-wasm/nodejs';
import { HandfastError } from '@handfast/errors';
import { MAX_LEVELS } from './levels.ts';
import { type Problem, TRIAL_TIMEOUT_MS, tryInThread } from './trial.ts';

const MAX_POLICY_BYTES = 32 * 1024;
const MAX_BRACKET_DEPTH = 32;

export interface PolicyFault {
  message: string;
  /** The index of the text that has it, if it is known. */
  source?: number;
  line?: number;
  column?: number;
}

const faultOf = (problem: string): PolicyFault => ({ message: `The policy ${problem}` });

const PROBLEMS: Record<Problem, string> = {
  empty: 'has no permit or forbid statement.',
  slot: 'has a slot such as ?principal. Templates cannot be used.',
  deep: `has an expression over the limit of ${MAX_LEVELS} levels. Use a set and contains() in place of a long chain.`,
  slow: `took more than ${TRIAL_TIMEOUT_MS / 1000} seconds to try.`,
};

function bracketDepthOf(source: string): number {
  let [depth, deepest] = [0, 0];
  for (const [token] of source.matchAll(/"(?:[^"\\]|\\.)*"?|\/\/.*|[()[\]{}]/g)) {
    if ('([{'.includes(token)) deepest = Math.max(deepest, ++depth);
    else if (')]}'.includes(token)) depth -= 1;
  }
  return deepest;
}

/** Where the text that follows `before` begins. Both count from 1. */
export function placeOf(before: string): { line: number; column: number } {
  const lines = before.split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

function describeSyntax(source: string, error: DetailedError | undefined): PolicyFault {
  const [location] = error?.sourceLocations ?? [];
  const place = location && placeOf(Buffer.from(source).subarray(0, location.start).toString());
  const at = place ? ` at line ${place.line}, column ${place.column}` : '';
  const hint = location?.label ?? error?.help;
  return {
    ...faultOf(`does not parse${at}: ${error?.message}${hint ? ` (${hint})` : ''}.`),
    ...place,
  };
}

/** The first reason why a source does not parse by itself, or is unsafe to give the engine. */
export async function findPolicyFault(texts: string[]): Promise<PolicyFault | undefined> {
  // The engine trims each source. Trimming more than this here would shift the line numbers.
  const sources = texts.map((text) => text.replace(/^\uFEFF/, ''));
  if (Buffer.byteLength(sources.join('')) > MAX_POLICY_BYTES)
    return faultOf(`is over the limit of ${MAX_POLICY_BYTES / 1024} KiB.`);
  if (sources.some((source) => bracketDepthOf(source) > MAX_BRACKET_DEPTH))
    return faultOf(`is nested more deeply than the limit of ${MAX_BRACKET_DEPTH} brackets.`);
  const fault = await tryInThread(sources);
  if (!fault) return undefined;
  const { source } = fault;
  return 'syntax' in fault
    ? { ...describeSyntax(sources[source ?? 0] ?? '', fault.syntax), source }
    : { ...faultOf(PROBLEMS[fault.problem]), source };
}

/** Throws `policy_invalid` if `findPolicyFault` finds one. */
export async function vetPolicies(texts: string[]): Promise<void> {
  const fault = await findPolicyFault(texts);
  if (fault) throw new HandfastError('policy_invalid', fault.message);
}
