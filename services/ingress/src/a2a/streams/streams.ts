import { A2aError, type Dialect } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import {
  allowKeyOf,
  changesIn,
  CheckApiKey,
  ConfirmAccess,
  FindChangedTasks,
  TASKS_CHANGED_SUBJECT,
} from '@handfast/contracts';
import { LOGGER, type Logger } from '@handfast/service';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Answer } from '../answer.ts';
import type { Binding } from '../bindings.ts';
import { EventStream } from './event-stream.ts';
import { TaskStream } from './task-stream.ts';

/** A revoke returns a second after it is in force, so its streams have mostly ended by then. */
const TICK_MS = 1_000;
/** Python's A2A client gives up after five seconds of silence. */
const KEEP_ALIVE_TICKS = 3;
const RECHECK_TICKS = 5;

const unavailable = (message: string): A2aError =>
  new A2aError('UNAVAILABLE', message, { metadata: { retryable: 'true' } });

/** Streams by a key that several may share. */
class Index extends Map<string, Set<TaskStream>> {
  add(key: string, stream: TaskStream): void {
    this.set(key, (this.get(key) ?? new Set()).add(stream));
  }

  remove(key: string, stream: TaskStream): void {
    const streams = this.get(key);
    if (streams?.delete(stream) && streams.size === 0) this.delete(key);
  }
}

/**
 * This replica's open streams. They share one timer and one subscription, which exist only while
 * there is a stream. An idle stream makes no request of its own.
 */
@Injectable()
export class Streams implements BeforeApplicationShutdown {
  private readonly all = new Set<TaskStream>();
  private readonly byTask = new Index();
  private readonly byAccess = new Index();
  private readonly byApiKey = new Index();
  private stopWatching: (() => void) | undefined;

  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly bus: Bus,
  ) {}

  open(
    reply: FastifyReply,
    binding: Binding,
    dialect: Dialect,
    { result, follow }: Answer,
    apiKey?: string,
  ): void {
    const events = new EventStream(reply, binding);
    events.send([result]);
    if (!follow || !events.isOpen) events.end();
    else this.add(new TaskStream(events, follow, dialect, this.bus, this.logger), apiKey);
  }

  beforeApplicationShutdown(): void {
    const error = unavailable('The gateway is stopping. The task goes on: subscribe to it again.');
    for (const { events } of this.all) events.fail(error);
  }

  private add(stream: TaskStream, apiKey: string | undefined): void {
    const { taskId, access } = stream.position;
    const accessKey = allowKeyOf(access);
    this.all.add(stream);
    this.byTask.add(taskId, stream);
    this.byAccess.add(accessKey, stream);
    if (apiKey) this.byApiKey.add(apiKey, stream);
    this.stopWatching ??= this.watch();
    stream.events.visit.onEnd(() => {
      this.all.delete(stream);
      this.byTask.remove(taskId, stream);
      this.byAccess.remove(accessKey, stream);
      if (apiKey) this.byApiKey.remove(apiKey, stream);
      if (this.all.size > 0) return;
      this.stopWatching?.();
      this.stopWatching = undefined;
    });
    // The first read follows the subscription, so nothing falls between snapshot and notices.
    stream.wake();
  }

  private watch(): () => void {
    const notices = this.bus.connection.subscribe(TASKS_CHANGED_SUBJECT, {
      callback: (error, notice) => {
        for (const [id, version] of error ? [] : changesIn(notice.string())) this.wake(id, version);
      },
    });
    let ticks = 0;
    const timer = setInterval(() => this.tick((ticks += 1)), TICK_MS);
    return () => {
      clearInterval(timer);
      notices.unsubscribe();
    };
  }

  private wake(taskId: string, version?: number): void {
    this.byTask.get(taskId)?.forEach((stream) => stream.wake(version));
  }

  /** During an outage these checks fail, and so does every read: nothing is shown meanwhile. */
  private tick(count: number): void {
    for (const streams of this.byAccess.values()) this.endIfRefused(streams).catch(() => {});
    for (const [key, streams] of this.byApiKey) this.endIfRevoked(key, streams).catch(() => {});
    if (count % RECHECK_TICKS === 0) this.recheck().catch(() => {});
    for (const stream of this.all) {
      if (count % KEEP_ALIVE_TICKS === 0) stream.events.keepAlive();
      void stream.catchUp();
    }
  }

  private async endIfRefused(streams: Set<TaskStream>): Promise<void> {
    const [first] = streams;
    const answer = first && (await this.bus.call(ConfirmAccess, first.position.access));
    if (answer && 'refusal' in answer) streams.forEach((stream) => stream.refuse(answer.refusal));
  }

  private async endIfRevoked(key: string, streams: Set<TaskStream>): Promise<void> {
    if ((await this.bus.call(CheckApiKey, { key })).apiKey) return;
    const error = new A2aError('UNAUTHENTICATED', "The agent's key has been revoked.");
    for (const { events } of streams) events.fail(error);
  }

  private async recheck(): Promise<void> {
    const tasks = [...this.all].map(({ position }): [string, number] => [
      position.taskId,
      position.version,
    ]);
    for (const id of (await this.bus.call(FindChangedTasks, { tasks })).ids) this.wake(id);
  }
}
