import { failed } from './endings.ts';
import type { Ending } from '../tasks/task.ts';

export function refusedByPeer(said: string): Ending {
  const text = `The peer's gateway refused the call: ${said.slice(0, 1_000)}`;
  return { state: 'TASK_STATE_REJECTED', reason: 'peer_refused', text };
}

export const notCarried = (why: string): Ending =>
  failed('transport_unavailable', `${why} The message was not sent.`);

export const KEY_NOT_HELD = notCarried(
  "The call must be signed with the agent's key, and its owner holds that.",
);

const OF_THE_WAY = [
  'runtime_unreachable',
  'runtime_unauthorized',
  'runtime_invalid',
  'outcome_unknown',
];

export const blamesRuntime = ({ reason }: Ending): boolean => OF_THE_WAY.includes(reason);

/** A peer's runtime is behind its own gateway, so what has failed for us is the peer's host. */
export function blamingPeer(ending: Ending): Ending {
  return { ...ending, text: ending.text.replace(/(agent's )?runtime\b/, "peer's host") };
}
