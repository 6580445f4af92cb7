import { MAX_ERASED_AGAIN } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { call } from '../../admin/client.ts';
import { readPages } from '../../admin/paging.ts';
import type { Entry, EventType, History } from './history.ts';
import { ByHand, repeat, type Rules, type Step } from './step.ts';

/** All of a connection's erasures are one step, in the place of the last: no hold covered it then. */
function erasure(
  { connectionId }: { connectionId: string | null },
  history: History,
  { time }: Entry,
): Step {
  return repeat(
    `erasure ${connectionId}`,
    `Erase content of ${connectionId ?? 'calls without a connection'}`,
    async () => {
      const own = <Data extends { connectionId: string | null }>(entries: Entry<Data>[]): Data[] =>
        entries.flatMap(({ data }) => (data.connectionId === connectionId ? [data] : []));
      const tasks = own(history.lostOf('TaskErased')).map(({ taskId }) => taskId);
      const decisions = own(history.lostOf('InputsErased')).flatMap(({ only, positions }) =>
        only ? [] : positions,
      );
      const reads = own(history.lostOf('ReadsErased')).flatMap(({ positions }) => positions);
      while (tasks.length + decisions.length + reads.length > 0) {
        await call('eraseAgain', {
          connection: connectionId ?? undefined,
          erasedAt: time,
          tasks: tasks.splice(0, MAX_ERASED_AGAIN),
          decisions: decisions.splice(0, MAX_ERASED_AGAIN),
          reads: reads.splice(0, MAX_ERASED_AGAIN),
        }).catch((error: unknown) => {
          if (!hasCode(error, 'legal_hold')) throw error;
          throw new ByHand(
            'A legal hold covers it. Unless an earlier run erased it, run this again once that is released.',
          );
        });
      }
    },
  );
}

export const ERASURE_RULES = {
  TaskErased: erasure,
  ReadsErased: erasure,
  // `delete_after` takes the messages again by itself, once the gateway serves.
  InputsErased: (data, history, entry) => (data.only ? undefined : erasure(data, history, entry)),
  LegalHoldPlaced: ({ id, connectionId }, history) =>
    repeat(`hold ${id}`, `Place the legal hold ${id}`, async () => {
      const reason = `Repeats the hold ${id}, which a restore lost.`;
      const { items } = await readPages({}, (page) => call('listLegalHolds', page));
      if (items.some((hold) => hold.reason === reason)) return;
      await call('placeLegalHold', {
        connection: connectionId === null ? undefined : history.lineOf(connectionId),
        reason,
      });
    }),
  // It narrows nothing, but the erasures that followed it cannot be repeated without it.
  LegalHoldReleased: ({ id }) =>
    repeat(`hold ${id}`, `Release the legal hold ${id}`, () => call('releaseLegalHold', { id })),
} satisfies Partial<Rules<EventType>>;
