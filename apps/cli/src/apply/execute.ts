import { hasCode } from '@handfast/errors';
import { call } from '../admin/client.ts';
import { inParallel } from './in-parallel.ts';
import { expiryAt } from './plan/history.ts';
import type { Plan } from './plan/plan.ts';
import type { Kind, Step, Work } from './plan/step.ts';
import { type Problem, refusalAt } from './problems.ts';

export interface Results {
  /** The id of what each step made. */
  ids: Map<Step, string>;
  /** The steps of which every part is done. */
  done: Set<Step>;
  /** What the gateway said of an agent or a peer, once it had made the change. */
  warnings: Map<Step, string[]>;
  problems: Map<Step, Problem>;
}

/** What limits calls comes before what allows them. */
const ORDER: Kind[] = ['agent', 'guardrail', 'grant', 'connection', 'peer'];
/** Enough to be overtaken twice in each kind. */
const MAX_PLANS = 2 * ORDER.length + 1;

async function perform(work: Work, warn: (warnings: string[]) => void): Promise<string> {
  switch (work.type) {
    case 'addAgent':
    case 'refreshAgent': {
      const { did, warnings = [] } = await (work.type === 'addAgent'
        ? call('addAgent', work.input)
        : call('refreshAgent', work.input));
      warn(warnings);
      return did;
    }
    case 'reachPeer':
    case 'addPeer': {
      const { connectionId, warnings = [] } = await call(
        'addPeer',
        'input' in work
          ? work.input
          : { ...work.offer, expiresAt: expiryAt(work.expires, Date.now()) },
      );
      warn(warnings);
      return connectionId;
    }
    case 'setGuardrail':
      return `${(await call('setGuardrail', work.input)).version}`;
    case 'issueGrant': {
      const effective_until = expiryAt(work.expires, Date.now());
      return (await call('issueGrant', { ...work.input, effective_until })).record_id;
    }
    case 'connect': {
      const expiresAt = expiryAt(work.expires, Date.now());
      const { invitation } = await call('proposeConnection', { ...work.offer, expiresAt });
      try {
        const { ifEarlier } = work;
        return (await call('acceptInvitation', { invitation, ifEarlier })).connectionId;
      } catch (error) {
        // Unlike a revocation, this leaves it alone if it was accepted after all.
        await call('declineInvitation', { invitation }).catch(() => {});
        throw error;
      }
    }
  }
}

async function retire({ kind, retires = [] }: Step): Promise<void> {
  for (const id of retires) {
    await (kind === 'grant'
      ? call('revokeGrant', { id })
      : call('revokeConnection', { connectionId: id }));
  }
}

/** Stops after the kind in which a step fails, so no connection starts without its guardrails. */
async function carryOut(steps: Step[], results: Results): Promise<void> {
  let isUnavailable = false;

  /** Gives the steps for which it worked. */
  async function attempt(some: Step[], act: (step: Step) => Promise<void>): Promise<Step[]> {
    const succeeded: Step[] = [];
    await inParallel(some, async (step) => {
      if (isUnavailable) return;
      try {
        await act(step);
        succeeded.push(step);
      } catch (error) {
        isUnavailable ||= hasCode(error, 'unavailable');
        results.problems.set(step, refusalAt(step.entry.at(), error));
      }
    });
    return succeeded;
  }

  for (const kind of ORDER) {
    const performed = await attempt(
      steps.filter((step) => step.kind === kind && !results.done.has(step)),
      async (step) => {
        const warn = (warnings: string[]): void => void results.warnings.set(step, warnings);
        if (step.work) results.ids.set(step, await perform(step.work, warn));
      },
    );
    // Only now, since several new grants may supersede one old one.
    for (const step of await attempt(performed, retire)) results.done.add(step);
    if (results.problems.size > 0) break;
  }
}

/** Whether each failed step's entry now stands for something that the plan did not know of. */
function isOvertaken(failed: Step[], next: Plan): boolean {
  const ids = new Map(next.steps.map(({ entry, id }) => [entry, id]));
  return next.problems.length === 0 && failed.every(({ entry, id }) => ids.get(entry) !== id);
}

/**
 * The gateway refuses a step whose plan is stale. If two runs then both stopped, neither would
 * finish the file, so a run that has been overtaken plans the rest again.
 */
export async function execute(
  first: Plan,
  planAgain: () => Promise<Plan>,
): Promise<{ plan: Plan; results: Results }> {
  const results: Results = {
    ids: new Map(),
    done: new Set(),
    warnings: new Map(),
    problems: new Map(),
  };
  let plan = first;
  for (let round = 1; ; round += 1) {
    await carryOut(plan.steps, results);
    const { done, problems } = results;
    const isOutage = [...problems.values()].some(({ code }) => code === 'unavailable');
    if (problems.size === 0 || isOutage || round === MAX_PLANS) return { plan, results };
    const next = await planAgain().catch(() => undefined);
    if (!next || !isOvertaken([...problems.keys()], next)) return { plan, results };
    const finished = new Map([...done].map((step) => [step.entry, step]));
    plan = { ...next, steps: next.steps.map((step) => finished.get(step.entry) ?? step) };
    problems.clear();
  }
}
