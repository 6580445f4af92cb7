// The gateway keeps an inventory for each `--owner`. It is all that tells what a run may prune.
import { hash } from 'node:crypto';
import {
  credentialOf,
  type IssuedSubject,
  type InventoryChange,
  type InventoryItem,
  inventoryKeyOf,
} from '@handfast/contracts';
import { isNamed, type Kind, type Step } from './step.ts';

type Thing = { kind: Kind; name?: string; id?: string };

const digestOf = (text: string): string => hash('sha256', text).slice(0, 16);

/** A peer's name holds its address, which stays out of the log. */
const plannedOf = ({ kind, name = '' }: Thing): InventoryItem => ({
  state: 'planned',
  kind,
  id: digestOf(name),
});

const madeOf = ({ kind, name = '', id = '' }: Thing): InventoryItem => ({
  state: 'made',
  kind,
  id: isNamed(kind) ? name : id,
});

/** It names one version, so that an operator's later removal is not taken for a prune. */
const prunedOf = ({ kind, name = '', id = '' }: Thing): InventoryItem => ({
  state: 'pruned',
  kind,
  id: isNamed(kind) ? `${name}@${id}` : id,
});

const mappedOf = (agent: string, identity: IssuedSubject): InventoryItem => ({
  state: 'made',
  kind: 'identity',
  id: digestOf(`${agent} ${credentialOf(identity)}`),
});

/** The gateway remembers these once they have ended, but not why they did. */
const leavesTrace = ({ kind, action }: Step): boolean =>
  action === 'remove' && (kind === 'guardrail' || kind === 'grant');

const isMaking = ({ action, work }: Step): boolean =>
  action === 'create' || (work?.type === 'changeAgent' && work.returns);

function noteIdentities({ name, identities }: Step, change: InventoryChange): void {
  for (const one of identities?.remove ?? []) change.remove.push(mappedOf(name, one));
  for (const one of identities?.add ?? []) {
    change.add.push(mappedOf(name, one));
    if (one.from) change.remove.push(mappedOf(one.from, one));
  }
}

/** How a step went. `unknown`: the gateway did not answer. */
export type Outcome =
  { state: 'done'; id?: string; isWhole?: boolean } | { state: 'not done' | 'unknown' };

export class Inventory {
  private readonly keys: Set<string>;

  constructor(items: InventoryItem[]) {
    this.keys = new Set(items.map(inventoryKeyOf));
  }

  hasMade(thing: Thing & { lineage?: string[] }): boolean {
    return this.madeAmong(thing).length > 0;
  }

  /** If so and the agent lacks it, an operator has removed it. */
  hasMapped(agent: string, identity: IssuedSubject): boolean {
    return this.has(mappedOf(agent, identity));
  }

  /** If so, it was no operator who ended it, and its entry may bring it back. */
  wasPruned(thing: Thing): boolean {
    return this.has(prunedOf(thing));
  }

  /** Noted before anything is made, so that the next run can claim what a cut-off one made. */
  beforeMaking(steps: Step[]): InventoryChange {
    return { add: steps.filter(isMaking).map(plannedOf), remove: [] };
  }

  beforePruning(steps: Step[]): InventoryChange {
    return { add: steps.filter(leavesTrace).map(prunedOf), remove: [] };
  }

  after(steps: Step[], outcomeOf: (step: Step) => Outcome): InventoryChange {
    const change: InventoryChange = { add: [], remove: [] };
    for (const step of steps) {
      const outcome = outcomeOf(step);
      if (outcome.state === 'unknown') continue;
      if (outcome.state === 'done' && outcome.isWhole) noteIdentities(step, change);
      if (step.action === 'remove') {
        if (outcome.state === 'done')
          change.remove.push(...this.madeAmong({ ...step, lineage: step.covers }));
        else if (leavesTrace(step)) change.remove.push(prunedOf(step));
      } else if (isMaking(step) || this.has(plannedOf(step))) {
        const id = outcome.state === 'done' ? (outcome.id ?? step.id) : !isMaking(step) && step.id;
        if (id) change.add.push(madeOf({ ...step, id }));
        change.remove.push(plannedOf(step));
      } else if (step.action === 'unchanged' && this.wasPruned(step)) {
        change.remove.push(prunedOf(step));
      }
    }
    return change;
  }

  private madeAmong(thing: Thing & { lineage?: string[] }): InventoryItem[] {
    const items = thing.lineage?.map((id) => madeOf({ ...thing, id })) ?? [madeOf(thing)];
    return items.filter((item) => this.has(item));
  }

  private has(item: InventoryItem): boolean {
    return this.keys.has(inventoryKeyOf(item));
  }
}
