import { isTerminal } from '@handfast/a2a';
import { Handles } from '@handfast/bus';
import {
  FindChangedTasks,
  lineOf,
  ReadUpdates,
  type ReplyOf,
  type RequestOf,
  SendStreamingMessage,
  type Snapshot,
  SubscribeToTask,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Callers, type Found, type Refused } from '../access/callers.ts';
import { type Send, Sends } from './sends.ts';
import { taskNotFound } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { viewOf } from '../tasks/view.ts';
import { Tails } from '../streams/tails.ts';
import { closesStreams, updatesOf } from '../streams/updates.ts';

const snapshotOf = ({ task, access }: Found): Snapshot => ({
  task: viewOf(task),
  version: task.version,
  access,
});

/** Ingress holds the open streams and pulls from here, so any replica can answer for any of them. */
@Controller()
export class StreamsController {
  constructor(
    private readonly sends: Sends,
    private readonly callers: Callers,
    private readonly tails: Tails,
    private readonly store: TaskStore,
  ) {}

  @Handles(SendStreamingMessage)
  async send(send: Send): Promise<Snapshot | Refused> {
    const sent = await this.sends.submit(send);
    if ('refusal' in sent) return sent;
    const snapshot = snapshotOf(sent);
    if (sent.denied) return snapshot;
    if (!sent.repeat) return this.callers.release(snapshot.access, snapshot);
    const read = { method: 'SendStreamingMessage', credentials: send } as const;
    return this.callers.disclose(read, snapshot.access, [sent.task.id], snapshot);
  }

  @Handles(SubscribeToTask)
  async subscribe({
    taskId,
    ...credentials
  }: RequestOf<typeof SubscribeToTask>): Promise<Snapshot | Refused> {
    const found = await this.callers.find(credentials, taskId);
    if ('refusal' in found) return found;
    if (isTerminal(found.task.status.state))
      throw new HandfastError('task_not_waiting', 'The task is over. Get it instead.');
    const read = { method: 'SubscribeToTask', credentials } as const;
    return this.callers.disclose(read, found.access, [found.task.id], snapshotOf(found));
  }

  @Handles(ReadUpdates)
  async read({
    access,
    taskId,
    after,
    through,
  }: RequestOf<typeof ReadUpdates>): Promise<ReplyOf<typeof ReadUpdates>> {
    const { events, more } = await this.tails.read(taskId, after, through);
    const isGone = events.some(
      ({ type, data }) => type === 'TaskErased' || lineOf(data) !== lineOf(access),
    );
    if (isGone) throw taskNotFound();
    const version = events.at(-1)?.version ?? after;
    const closing = events.findIndex(closesStreams);
    const closes = closing >= 0;
    const updates = (closes ? events.slice(0, closing) : events).flatMap(updatesOf);
    return this.callers.release(access, { updates, version, more, closes });
  }

  @Handles(FindChangedTasks)
  async findChanged({ tasks }: RequestOf<typeof FindChangedTasks>): Promise<{ ids: string[] }> {
    return { ids: await this.store.findChanged(tasks) };
  }
}
