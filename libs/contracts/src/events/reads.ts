import { z } from 'zod';
import { Client } from '../clients.ts';
import type { EventDefinitions, EventOf } from './event.ts';

/** A2A's name for a request that shows a task with no decision of its own. A send is a repeat. */
export const ReadMethod = z.enum([
  'GetTask',
  'ListTasks',
  'SubscribeToTask',
  'CancelTask',
  'SendMessage',
  'SendStreamingMessage',
  'CreateTaskPushNotificationConfig',
  'ListTaskPushNotificationConfigs',
]);
export type ReadMethod = z.infer<typeof ReadMethod>;

/** In the log of tasks, and in no task's stream. With an API key, that key is the event's actor. */
export const READ_EVENTS = {
  TasksRead: {
    data: z.object({
      connectionId: z.string(),
      caller: z.string(),
      callee: z.string(),
      method: ReadMethod,
      /** How many requests there were, from `since` on. */
      count: z.int(),
      since: z.string(),
      /** Those shown, less the ones that this reader's records have named within the minute. */
      taskIds: z.array(z.string()),
      /** How many more were shown, past the limit on those named in a minute. */
      unnamed: z.int().optional(),
    }),
    content: z.object({ client: Client }).optional(),
  },
  /** `positions` are those of the reads in this log whose clients are gone. */
  ReadsErased: { data: z.object({ connectionId: z.string(), positions: z.array(z.int()) }) },
} satisfies EventDefinitions;

export type ReadEvent = EventOf<typeof READ_EVENTS>;
