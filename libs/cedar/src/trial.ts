import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { DetailedError, PolicyJson } from '@cedar-policy/cedar-wasm/nodejs';
import { levelsOf, MAX_LEVELS } from './levels.ts';
import { type Cedar, CEDAR_PATH } from './wasm.ts';

export const TRIAL_TIMEOUT_MS = 10_000;
/** Starting a thread costs a hundred trials, so one that has come to no harm is kept this long. */
const IDLE_MS = 30_000;

export type Problem = 'empty' | 'slot' | 'deep' | 'slow';
type Fault = { source?: number } & ({ syntax: DetailedError | undefined } | { problem: Problem });

/** Runs in the thread, as its source text, so it can refer to nothing outside itself. */
function trial(
  cedar: Cedar,
  sources: string[],
  isDeep: (policy: PolicyJson) => boolean,
): Fault | null {
  for (const [source, text] of sources.entries()) {
    const parts = cedar.policySetTextToParts(text);
    if (parts.type === 'failure') return { source, syntax: parts.errors[0] };
    if (parts.policy_templates.length > 0) return { source, problem: 'slot' };
    if (parts.policies.length === 0) return { source, problem: 'empty' };
    for (const policy of parts.policies) {
      const answer = cedar.policyToJson(policy);
      if (answer.type === 'failure') return { source, syntax: answer.errors[0] };
      if (isDeep(answer.json)) return { source, problem: 'deep' };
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

const THREAD_SOURCE = `
  const { parentPort, workerData: { path, maxLevels } } = require('node:worker_threads');
  const [cedar, trial, levelsOf] = [require(path), ${trial.toString()}, ${levelsOf.toString()}];
  const isDeep = (policy) => levelsOf(policy) > maxLevels;
  parentPort.on('message', (sources) => parentPort.postMessage(trial(cedar, sources, isDeep)));`;

/** What running out of V8's stack throws, and running out of the one in Cedar's own memory. */
const OVERFLOWS = new Set(['RangeError', 'RuntimeError']);

let idle: { thread: Worker; expiry: NodeJS.Timeout } | undefined;
let lastTrial: Promise<unknown> = Promise.resolve();

function takeThread(): Worker {
  const kept = idle;
  idle = undefined;
  clearTimeout(kept?.expiry);
  return (
    kept?.thread ??
    new Worker(THREAD_SOURCE, {
      eval: true,
      execArgv: [],
      workerData: { path: CEDAR_PATH, maxLevels: MAX_LEVELS },
      resourceLimits: { maxOldGenerationSizeMb: 128 },
    })
  );
}

function keep(thread: Worker): void {
  thread.unref();
  idle = { thread, expiry: setTimeout(() => void takeThread().terminate(), IDLE_MS).unref() };
}

/**
 * On a busy machine time passes without the trial running, and that is no fault of the policy. So
 * it is given up only once the process has also had that much of a processor.
 */
function watchTrial(giveUp: () => void): NodeJS.Timeout {
  const [start, used] = [performance.now(), process.cpuUsage()];
  return setInterval(() => {
    const worked = process.cpuUsage(used).user / 1000;
    if (Math.min(worked, performance.now() - start) >= TRIAL_TIMEOUT_MS) giveUp();
  }, TRIAL_TIMEOUT_MS / 20);
}

async function runTrial(sources: string[]): Promise<Fault | null> {
  const thread = takeThread();
  const patience = new AbortController();
  const { signal } = patience;
  const watch = watchTrial(() => patience.abort());
  try {
    thread.ref();
    thread.postMessage(sources);
    const [fault] = (await once(thread, 'message', { signal })) as [Fault | null];
    keep(thread);
    return fault;
  } catch (error) {
    await thread.terminate();
    if (signal.aborted) return { problem: 'slow' };
    // Only a policy far over the limit overflows, so it gets the answer that a count would give.
    if (OVERFLOWS.has((error as Error).name)) return { problem: 'deep' };
    throw error;
  } finally {
    clearInterval(watch);
  }
}

/** Tries policies where a trap harms nothing. One at a time, so a burst costs one thread's memory. */
export function tryInThread(sources: string[]): Promise<Fault | null> {
  const run = (): Promise<Fault | null> => runTrial(sources);
  const result = lastTrial.then(run, run);
  lastTrial = result;
  return result;
}
