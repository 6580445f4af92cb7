import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { DetailedError } from '@cedar-policy/cedar-wasm/nodejs';
import { HandfastError } from '@handfast/errors';
import { type Cedar, CEDAR_PATH } from './wasm.ts';

const MAX_POLICY_BYTES = 32 * 1024;
const MAX_BRACKET_DEPTH = 32;
/** Each `||`, `&&` or `.` in a chain is one level. A few hundred overflow Cedar's stack. */
const MAX_EXPRESSION_DEPTH = 100;
const TRIAL_TIMEOUT_MS = 10_000;

export interface PolicyFault {
  message: string;
  /** The index of the text that has it, if it is known. */
  source?: number;
  line?: number;
  column?: number;
}

type Fault = { source?: number } & (
  { syntax: DetailedError | undefined } | { problem: keyof typeof PROBLEMS }
);

/** Runs in the worker, as its source text, so it can refer to nothing outside itself. */
function trial(cedar: Cedar, sources: string[], maxDepth: number): Fault | null {
  for (const [source, text] of sources.entries()) {
    const parts = cedar.policySetTextToParts(text);
    if (parts.type === 'failure') return { source, syntax: parts.errors[0] };
    if (parts.policy_templates.length > 0) return { source, problem: 'slot' };
    if (parts.policies.length === 0) return { source, problem: 'empty' };
    for (const policy of parts.policies) {
      const answer = cedar.policyToJson(policy);
      if (answer.type === 'failure') return { source, syntax: answer.errors[0] };
      // An expression takes two levels of JSON: its operator, and that operator's operands.
      let level: unknown[] = answer.json.conditions;
      for (let depth = 0; level.length > 0; depth += 0.5) {
        if (depth > maxDepth + 2) return { source, problem: 'deep' };
        level = level.flatMap((node) =>
          typeof node === 'object' && node ? Object.values(node) : [],
        );
      }
    }
    const entity = { type: 'Agent', id: 'trial' };
    const request = {
      principal: entity,
      action: { type: 'Action', id: 'trial' },
      resource: entity,
    };
    cedar.isAuthorized({
      ...request,
      context: {},
      entities: [],
      policies: { staticPolicies: text },
    });
  }
  return null;
}

const WORKER_SOURCE = `
  const { parentPort, workerData: { path, sources, maxDepth } } = require('node:worker_threads');
  parentPort.postMessage((${trial.toString()})(require(path), sources, maxDepth));`;

const faultOf = (problem: string): PolicyFault => ({ message: `The policy ${problem}` });

const PROBLEMS = {
  empty: 'has no permit or forbid statement.',
  slot: 'has a slot such as ?principal. Templates cannot be used.',
  deep: `has an expression over the limit of ${MAX_EXPRESSION_DEPTH} levels. Use a set and contains() in place of a long chain.`,
  slow: `took more than ${TRIAL_TIMEOUT_MS / 1000} seconds to try.`,
  trap: 'is too deeply nested for the Cedar engine.',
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

async function tryInWorker(sources: string[]): Promise<Fault | null> {
  const worker = new Worker(WORKER_SOURCE, {
    eval: true,
    execArgv: [],
    workerData: { path: CEDAR_PATH, sources, maxDepth: MAX_EXPRESSION_DEPTH },
    // Less than the main thread has, so that what passes here is safe there.
    resourceLimits: { stackSizeMb: 0.9, maxOldGenerationSizeMb: 128 },
  });
  const signal = AbortSignal.timeout(TRIAL_TIMEOUT_MS);
  try {
    return ((await once(worker, 'message', { signal })) as [Fault | null])[0];
  } catch {
    return { problem: signal.aborted ? 'slow' : 'trap' };
  } finally {
    await worker.terminate();
  }
}

/** One at a time, so that a burst of pairings costs one worker's memory. */
let lastTrial: Promise<unknown> = Promise.resolve();

/** The first reason why a source does not parse by itself, or is unsafe to give the engine. */
export async function findPolicyFault(texts: string[]): Promise<PolicyFault | undefined> {
  // The engine trims each source. Trimming more than this here would shift the line numbers.
  const sources = texts.map((text) => text.replace(/^\uFEFF/, ''));
  if (Buffer.byteLength(sources.join('')) > MAX_POLICY_BYTES)
    return faultOf(`is over the limit of ${MAX_POLICY_BYTES / 1024} KiB.`);
  if (sources.some((source) => bracketDepthOf(source) > MAX_BRACKET_DEPTH))
    return faultOf(`is nested more deeply than the limit of ${MAX_BRACKET_DEPTH} brackets.`);
  const run = (): Promise<Fault | null> => tryInWorker(sources);
  const fault = (await (lastTrial = lastTrial.then(run, run))) as Fault | null;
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
