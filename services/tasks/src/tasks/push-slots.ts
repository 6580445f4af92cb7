import type { Dialect } from '@handfast/a2a';
import type { Access, PushEnd, TaskEvent } from '@handfast/contracts';
import type { StoredEvent } from '@handfast/event-log';

/** A config as it is stored. All but its id is encrypted, since a URL may be a secret too. */
export interface SealedPush {
  id: string;
  sealed: string;
  dialect: Dialect;
}

/** Events name a config by its slot, since its id is the caller's text. A replacement keeps it. */
export type PushSlot = SealedPush & { slot: number };

export type PushCommand =
  | { type: 'ConfigurePush'; access: Access; push: SealedPush }
  | { type: 'EndPush'; slot: number; reason: PushEnd };

export type PushEvent = Extract<TaskEvent, { type: 'PushConfigured' | 'PushEnded' }>;

/** A config whose deliveries have ended can still be read, until it is deleted. */
export function evolvePushes(pushes: PushSlot[], event: StoredEvent<PushEvent>): PushSlot[] {
  const { slot } = event.data;
  const others = pushes.filter((push) => push.slot !== slot);
  if (event.type === 'PushEnded') return event.data.reason === 'deleted' ? others : pushes;
  if (!event.content) return others;
  const { id, sealed } = event.content;
  const push = { id, sealed, slot, dialect: event.data.dialect };
  return [...others, push].sort((a, b) => a.slot - b.slot);
}
