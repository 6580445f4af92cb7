import { TRACE_HEADERS } from '@handfast/contracts';
import { type Link, TokenRefused } from '@handfast/outbound';
import type { Task } from '../tasks/task.ts';
import { CREDENTIAL_REFUSED, Ended } from './endings.ts';

/** The caller's headers that go with a task's requests. One that is no longer named stays behind. */
export function passedOn({ turn }: Task, names: string[] = []): Record<string, string> {
  return Object.fromEntries(
    Object.entries(turn?.headers ?? {}).filter(
      ([name]) => names.includes(name) || TRACE_HEADERS.includes(name),
    ),
  );
}

/**
 * Gets any access token, so that a refused client ends the task with that reason. A server that is
 * merely down fails the request that follows, which its driver knows how to take.
 */
export async function authorize(link: Link): Promise<void> {
  try {
    await link.prepare();
  } catch (error) {
    if (error instanceof TokenRefused) throw new Ended(CREDENTIAL_REFUSED);
  }
}
