import type { Entry, EventType, History } from './history.ts';
import { RULES } from './rules.ts';
import { byHand, type Rule, type Step } from './step.ts';

export type Action = NonNullable<Step['action']> & { entry: Entry };

function stepFor(entry: Entry, history: History): Step | undefined {
  if (!Object.hasOwn(RULES, entry.type))
    return byHand(
      entry.id,
      entry.type,
      'This version does not know that type of record. Upgrade, or read it in the export.',
    );
  const rule = RULES[entry.type as EventType] as Rule<EventType>;
  return rule(entry.data as never, history, entry);
}

/** What is left of the lost events once each has had its last word, in the order in which they came. */
export function planOf(history: History): Action[] {
  const actions = new Map<string, Action>();
  for (const entry of history.lost) {
    const step = stepFor(entry, history);
    if (!step) continue;
    actions.delete(step.about);
    if (step.action) actions.set(step.about, { ...step.action, entry });
  }
  return [...actions.values()];
}
