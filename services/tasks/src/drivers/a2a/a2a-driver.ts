import { type EncodedCall, isActive, isTerminal } from '@handfast/a2a';
import type { Turn } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Task } from '../../tasks/task.ts';
import type { Driver, Job } from '../driver.ts';
import { hangUpWith } from './hang-up.ts';
import { RemoteTurn } from './remote-turn.ts';
import { type A2aTarget, CANCEL_TIMEOUT_MS, prepare } from './target.ts';

/** Delivers to an A2A agent, be it a runtime or a peer. */
export class A2aDriver implements Driver {
  readonly idempotent: boolean;

  constructor(private readonly target: A2aTarget) {
    this.idempotent = target.idempotent;
  }

  /** A plain call is one request. For a caller who does not wait, we learn the task's id early. */
  async send(job: Job, turn: Turn): Promise<void> {
    const { target } = this;
    const { streaming = false, extensions, metadata, acceptedOutputModes } = turn;
    const isEager = streaming || turn.returnImmediately;
    const isFirst = !job.task.remote;
    const message = await job.throughOutages(() => target.messageFor(job.task, turn.message));
    const remote = new RemoteTurn(job, target, message.contextId);
    const requestOf = (
      method: 'SendMessage' | 'SendStreamingMessage',
      returnImmediately: boolean,
    ): Promise<EncodedCall> => {
      const call = { method, message, metadata, acceptedOutputModes, returnImmediately };
      return job.throughOutages(() => prepare(target, job.task, call, extensions));
    };

    if (target.client.endpoint.streaming && (isFirst ? streaming : isEager)) {
      const outcome = await remote.hearStream(await requestOf('SendStreamingMessage', false));
      if (outcome === 'empty') throw new HandfastError('upstream_invalid', 'The stream was empty.');
      // An agent that does not stream, whatever its card says, has done nothing with the message.
      if (outcome === 'heard') return;
    }
    // The first answer to a later turn could be the old question again, so that one is waited for.
    const returnImmediately = isEager && isFirst;
    const request = await requestOf('SendMessage', returnImmediately);
    // Only an answer that is to come at once is worth waiting for after a stop.
    const hangUp = returnImmediately ? hangUpWith(job) : undefined;
    const { leftMs: timeoutMs, permit, weigh } = job;
    const limits = { timeoutMs, signal: hangUp?.signal ?? job.signal, permit, weigh };
    await remote.hearAnswer(await target.client.call(request, limits));
  }

  async trace(job: Job, { message }: Turn): Promise<'received' | 'unknown'> {
    const reply = await new RemoteTurn(job, this.target).poll();
    if (!reply || !('task' in reply)) return 'unknown';
    const { status, history = [] } = reply.task;
    const hasMovedOn = isActive(status.state) || isTerminal(status.state);
    const hasIt = history.some(({ messageId }) => messageId === message.messageId);
    return hasMovedOn || hasIt ? 'received' : 'unknown';
  }

  follow(job: Job): Promise<void> {
    return new RemoteTurn(job, this.target).follow();
  }

  async cancel(task: Task): Promise<void> {
    if (!task.remote) return;
    const call = { method: 'CancelTask', id: task.remote.taskId } as const;
    const request = await prepare(this.target, task, call);
    await this.target.client.call(request, { timeoutMs: CANCEL_TIMEOUT_MS });
  }
}
