import {
  type EncodedCall,
  isActive,
  isTerminal,
  type Message,
  type OutboundCall,
  type Reply,
} from '@handfast/a2a';
import type { Turn } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import type { Task } from '../../tasks/task.ts';
import type { Contexts } from '../contexts.ts';
import type { Driver, Job } from '../driver.ts';
import { Ended, FELL_SILENT, FORGOTTEN, LOST_CONTACT } from '../endings.ts';
import type { Report } from '../reports.ts';
import type { A2aClient } from './client.ts';

export interface A2aTarget {
  client: A2aClient;
  idempotent: boolean;
  /** How long it may be out of reach while it has a task, as when it restarts. */
  silenceMs: number;
  /** The headers that say who is calling. They are made for each request. */
  headersFor(task: Task, request: EncodedCall): Promise<Record<string, string>>;
  /** The message under the ids by which the agent knows our tasks and contexts. */
  messageFor(task: Task, message: Message): Promise<Message>;
  contexts: Contexts;
}

const POLL_TIMEOUT_MS = 30_000;
const CANCEL_TIMEOUT_MS = 5_000;
/** JSON-RPC's code, and HTTP+JSON's. */
const TASK_NOT_FOUND = [-32001, 404];

function ignoreFailureToReach(error: unknown): undefined {
  if (hasCode(error, 'upstream_unreachable', 'upstream_timeout', 'upstream_invalid')) return;
  throw error;
}

/** The stream of a later turn may open with the task as it was, still asking its question. */
function withoutOldQuestion(report: Report): Report {
  if (!('task' in report) || report.task.status.state !== 'TASK_STATE_INPUT_REQUIRED')
    return report;
  return { task: { ...report.task, status: { state: 'TASK_STATE_WORKING' } } };
}

/** Delivers to an A2A agent, be it a runtime or a peer. */
export class A2aDriver implements Driver {
  readonly idempotent: boolean;

  constructor(private readonly target: A2aTarget) {
    this.idempotent = target.idempotent;
  }

  /** A plain call is one request. For a caller who does not wait, we learn the task's id early. */
  async send(job: Job, turn: Turn): Promise<void> {
    const { client } = this.target;
    const { streaming = false, extensions, metadata, acceptedOutputModes } = turn;
    const isEager = streaming || turn.returnImmediately;
    const isFirst = !job.task.remote;
    const streams = client.endpoint.streaming && (isFirst ? streaming : isEager);
    // The first answer to a later turn could be the old question again, so that one is waited for.
    const returnImmediately = isEager && isFirst && !streams;
    const method = streams ? 'SendStreamingMessage' : 'SendMessage';
    const request = await job.throughOutages(async () => {
      const message = await this.target.messageFor(job.task, turn.message);
      const call = { method, message, metadata, acceptedOutputModes, returnImmediately } as const;
      return this.prepare(job.task, call, extensions);
    });
    await job.confirm();
    if (streams) return this.sendStreaming(job, request, isFirst);
    // An answer that comes at once is waited for even after a cancel: it names the task to withdraw.
    const signal = returnImmediately ? undefined : job.signal;
    await job.hear(await client.call(request, { timeoutMs: job.leftMs, signal }));
  }

  async trace(job: Job, { message }: Turn): Promise<'received' | 'unknown'> {
    const reply = job.task.remote && (await this.poll(job, job.task.remote.taskId));
    if (!reply || !('task' in reply)) return 'unknown';
    const { status, history = [] } = reply.task;
    const hasMovedOn = isActive(status.state) || isTerminal(status.state);
    const hasIt = history.some(({ messageId }) => messageId === message.messageId);
    return hasMovedOn || hasIt ? 'received' : 'unknown';
  }

  /** Subscribes if it can. Otherwise it polls, less often the longer the task takes. */
  async follow(job: Job): Promise<void> {
    const id = job.task.remote?.taskId;
    if (!id) throw new Ended(LOST_CONTACT);
    const began = Date.now();
    let heard = began;
    let subscribes = this.target.client.endpoint.streaming;
    while (job.isOpen) {
      if (subscribes) {
        const outcome = await this.subscribe(job, id);
        if (outcome === 'heard') heard = Date.now();
        subscribes = outcome !== 'refused';
      }
      await job.rest(Math.min(1_000, 10 + (Date.now() - began) / 4));
      if (!job.isOpen) return;
      const reply = await this.poll(job, id);
      if (reply && 'task' in reply) {
        heard = Date.now();
        await job.hear(reply);
      } else if (reply && 'error' in reply && TASK_NOT_FOUND.includes(reply.error.code)) {
        throw new Ended(FORGOTTEN);
      } else if (Date.now() - heard > this.target.silenceMs) throw new Ended(FELL_SILENT);
    }
  }

  async cancel(task: Task): Promise<void> {
    if (!task.remote) return;
    const request = await this.prepare(task, { method: 'CancelTask', id: task.remote.taskId });
    await this.target.client.call(request, { timeoutMs: CANCEL_TIMEOUT_MS });
  }

  private async sendStreaming(job: Job, request: EncodedCall, isFirst: boolean): Promise<void> {
    // After a cancel, the first event is still waited for a little: it names the task to withdraw.
    const hangUp = new AbortController();
    const onStop = (): void =>
      void setTimeout(() => hangUp.abort(), job.task.remote ? 0 : CANCEL_TIMEOUT_MS).unref();
    job.signal.addEventListener('abort', onStop, { once: true });
    const limits = { timeoutMs: job.leftMs, signal: hangUp.signal };
    for await (const report of this.target.client.stream(request, limits)) {
      await job.hear(isFirst || job.task.delivered ? report : withoutOldQuestion(report));
      if (!job.isOpen) return;
    }
    if (!job.task.delivered) throw new HandfastError('upstream_invalid', 'The stream was empty.');
  }

  private async subscribe(job: Job, id: string): Promise<'heard' | 'refused' | 'unreachable'> {
    const call = { method: 'SubscribeToTask', id } as const;
    const request = await job.throughOutages(() => this.prepare(job.task, call));
    const limits = { timeoutMs: job.leftMs, signal: job.signal };
    let isHeard = false;
    try {
      for await (const report of this.target.client.stream(request, limits)) {
        // Without an opening snapshot, updates could have been missed. Polling misses nothing.
        if ('error' in report || 'invalid' in report || !(isHeard || 'task' in report))
          return 'refused';
        isHeard = true;
        await job.hear(report);
        if (!job.isOpen) break;
      }
      return isHeard ? 'heard' : 'refused';
    } catch (error) {
      ignoreFailureToReach(error);
      return isHeard ? 'heard' : 'unreachable';
    }
  }

  private async poll(job: Job, id: string): Promise<Reply | undefined> {
    const request = await job.throughOutages(() =>
      this.prepare(job.task, { method: 'GetTask', id }),
    );
    const timeoutMs = Math.min(POLL_TIMEOUT_MS, job.leftMs);
    return this.target.client
      .call(request, { timeoutMs, signal: job.signal })
      .catch(ignoreFailureToReach);
  }

  private async prepare(
    task: Task,
    call: OutboundCall,
    extensions?: string[],
  ): Promise<EncodedCall> {
    const request = this.target.client.encode(call, extensions);
    Object.assign(request.headers, await this.target.headersFor(task, request));
    return request;
  }
}
