import { type InventoryChange, MAX_INVENTORY_CHANGES } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { call } from '../admin/client.ts';
import { inParallel, MANY_AT_ONCE, type ProgressOf } from './in-parallel.ts';
import { map, perform, prune, retire, setRenewal, unmap } from './perform.ts';
import type { Outcome } from './plan/inventory.ts';
import type { Plan } from './plan/plan.ts';
import type { Kind, Step } from './plan/step.ts';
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
const LIMITING: Kind[] = ['guardrail', 'grant'];
const ALLOWING: Kind[] = ['agreement', 'connection', 'peer'];
const ORDER: Kind[] = ['issuer', 'agent', ...LIMITING, ...ALLOWING, 'channel'];
/** What allows calls goes before what limits them. */
const PRUNING_ORDER: Kind[] = [
  'peer',
  'connection',
  'agreement',
  'agent',
  'issuer',
  'grant',
  'guardrail',
  'channel',
];
/** These fail when someone else's server is down, which is no reason to leave the rest undone. */
const REACHING: Kind[] = ['agent', 'peer'];
/** Enough to be overtaken twice in each kind. */
const MAX_PLANS = 2 * ORDER.length + 1;

/** One pass over a plan. */
class Run {
  private isUnavailable = false;

  constructor(
    private readonly plan: Plan,
    private readonly results: Results,
    private readonly progressOf: ProgressOf,
  ) {}

  async carryOut(): Promise<void> {
    const { inventory } = this.plan;
    const steps = this.plan.steps.filter((step) => !this.results.done.has(step));
    await this.note(inventory.beforeMaking(steps));
    await this.make(steps.filter(({ isOrphan }) => !isOrphan));
    if (this.failed.every(({ kind }) => REACHING.includes(kind)) && !this.isUnavailable)
      await this.prune(steps.filter(({ action }) => action === 'remove'));
    // The next run settles what this one cannot.
    await this.note(inventory.after(steps, (step) => this.outcomeOf(step))).catch(
      (error: unknown) => {
        if (!this.isUnavailable) throw error;
      },
    );
  }

  private get failed(): Step[] {
    return [...this.results.problems.keys()];
  }

  /** Stops after a failure in a kind that limits calls, so no connection starts without its guardrails. */
  private async make(steps: Step[]): Promise<void> {
    const mapping = steps.filter(({ identities }) => identities);
    await this.attempt(
      mapping.filter(({ identities }) => identities?.remove.length),
      'Removing identities',
      true,
      unmap,
    );
    for (const kind of ORDER) {
      if (kind === ALLOWING[0]) {
        const sound = mapping.filter((step) => !this.results.problems.has(step));
        for (const step of await this.attempt(sound, 'Adding identities', true, map))
          this.results.done.add(step);
      }
      await this.makeAll(kind, steps);
      if (this.failed.some((step) => LIMITING.includes(step.kind))) return;
    }
  }

  private async makeAll(kind: Kind, steps: Step[]): Promise<void> {
    const { ids, done, warnings } = this.results;
    const lacking = new Set(
      this.failed.flatMap((step) => (step.kind === 'agent' ? step.name : [])),
    );
    const ready = steps.filter(
      (step) =>
        step.kind === kind &&
        (step.work ?? step.retires ?? step.renewal) &&
        !step.needs?.some((name) => lacking.has(name)),
    );
    const performed = await this.attempt(
      ready,
      `Applying ${kind}s`,
      kind === 'agent',
      async (step) => {
        const id = step.work && (await perform(step.work, (given) => warnings.set(step, given)));
        if (id) ids.set(step, id);
        await setRenewal(step, id);
      },
    );
    // Only now, since several new grants may supersede one old one.
    for (const step of await this.attempt(performed, `Retiring ${kind}s`, false, retire))
      if (!step.identities) done.add(step);
  }

  /** Stops after any failure, so no guardrail goes while what it limited is left. */
  private async prune(steps: Step[]): Promise<void> {
    await this.note(this.plan.inventory.beforePruning(steps));
    for (const kind of PRUNING_ORDER) {
      const some = steps.filter((step) => step.kind === kind);
      const pruned = await this.attempt(some, `Pruning ${kind}s`, true, prune);
      for (const step of pruned) this.results.done.add(step);
      if (pruned.length < some.length) return;
    }
  }

  /** Gives the steps for which it worked. */
  private async attempt(
    steps: Step[],
    label: string,
    many: boolean,
    act: (step: Step) => Promise<unknown>,
  ): Promise<Step[]> {
    const succeeded: Step[] = [];
    const each = async (step: Step): Promise<void> => {
      if (this.isUnavailable) return;
      try {
        await act(step);
        succeeded.push(step);
      } catch (error) {
        this.isUnavailable ||= hasCode(error, 'unavailable');
        this.results.problems.set(step, refusalAt(step.entry.at(), error));
      }
    };
    await inParallel(steps, each, {
      atOnce: many ? MANY_AT_ONCE : undefined,
      progress: this.progressOf(label, steps.length),
    });
    return succeeded;
  }

  private outcomeOf(step: Step): Outcome {
    const { ids, done, problems } = this.results;
    if (done.has(step) || ids.has(step))
      return { state: 'done', id: ids.get(step), isWhole: done.has(step) };
    const code = problems.get(step)?.code;
    return {
      state: code === 'unavailable' || code === 'not_yet_enforced' ? 'unknown' : 'not done',
    };
  }

  private async note({ add, remove }: InventoryChange): Promise<void> {
    const { owner } = this.plan.scope;
    for (let from = 0; from < Math.max(add.length, remove.length); from += MAX_INVENTORY_CHANGES) {
      const to = from + MAX_INVENTORY_CHANGES;
      await call('changeInventory', {
        owner,
        add: add.slice(from, to),
        remove: remove.slice(from, to),
      });
    }
  }
}

/** Whether a failed step's entry now stands for something that the plan did not know of. */
function isOvertaken(failed: Step[], next: Plan): boolean {
  const ids = new Map(next.steps.map(({ entry, id }) => [entry, id]));
  return (
    next.problems.length === 0 &&
    failed.some(({ entry, id, isOrphan }) => !isOrphan && ids.get(entry) !== id)
  );
}

/**
 * The gateway refuses a step whose plan is stale. If two runs then both stopped, neither would
 * finish the file, so a run that has been overtaken plans the rest again.
 */
export async function execute(
  first: Plan,
  planAgain: () => Promise<Plan>,
  progressOf: ProgressOf,
): Promise<{ plan: Plan; results: Results }> {
  const results: Results = {
    ids: new Map(),
    done: new Set(),
    warnings: new Map(),
    problems: new Map(),
  };
  let plan = first;
  for (let round = 1; ; round += 1) {
    await new Run(plan, results, progressOf).carryOut();
    const { done, problems } = results;
    const isOutage = [...problems.values()].some(({ code }) => code === 'unavailable');
    if (problems.size === 0 || isOutage || round === MAX_PLANS) return { plan, results };
    const next = await planAgain().catch(() => undefined);
    if (!next || !isOvertaken([...problems.keys()], next)) return { plan, results };
    const finished = new Map([...done].map((step) => [step.entry, step]));
    const steps = next.steps.map((step) => finished.get(step.entry) ?? step);
    plan = { ...next, steps: [...steps, ...[...done].filter(({ isOrphan }) => isOrphan)] };
    problems.clear();
  }
}
