import type { Manifest } from '../manifest/manifest.ts';
import type { State } from '../state.ts';
import type { Step, Work } from './step.ts';

/** For a named thing that does not exist. If `apply` once made it, an operator has removed it. */
export function creationOf(
  step: Pick<Step, 'entry' | 'kind' | 'name'>,
  work: Work | undefined,
  { inventory }: State,
  { reinstates }: Manifest['intent'],
): Step {
  return inventory.hasMade(step) && !reinstates
    ? { ...step, action: 'held', note: 'It was removed. To undo that, apply with --reinstate.' }
    : { ...step, action: 'create', work };
}
