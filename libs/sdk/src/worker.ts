import { setTimeout as delay } from 'node:timers/promises';
import { isObject } from '@handfast/a2a';
import {
  type Answer,
  type ArpRequest,
  type Assignment,
  PollAnswer,
} from '@handfast/contracts/runtime';
import { type NumberOptions, readJson, writeJson } from './numbers.ts';
import { readStatement, type Statement } from './statement.ts';

export interface WorkerOptions extends NumberOptions {
  /** The gateway's public URL. */
  gateway: string;
  /** From `handfast api-key create --role worker --agent AGENT`. */
  key: string;
  /** How many tasks it works on at once: 8 unless given. */
  concurrency?: number;
  /** Once this aborts, the worker takes nothing new, and returns when its tasks are answered. */
  signal?: AbortSignal;
  /** Hears of handlers that throw and of a gateway out of reach. The default is `console.error`. */
  onError?: (error: unknown) => void;
}

export interface WorkContext extends Statement {
  /** Aborts when the task is canceled, revoked or timed out. */
  signal: AbortSignal;
  /** Tells the caller how it is going. */
  progress: (text: string) => Promise<void>;
}

type Result = Answer | string | void;
export type Handler = (request: ArpRequest, context: WorkContext) => Result | Promise<Result>;

interface Work {
  turn: string;
  stop: AbortController;
}

const REQUEST_TIMEOUT_MS = 60_000;
const MAX_BACKOFF_MS = 5_000;
/** Once the worker is stopping, an answer is not held for ever. */
const LAST_TRIES = 5;

/** The gateway has said no, and would say it again. */
class Refused extends Error {
  constructor(
    readonly status: number,
    body: unknown,
  ) {
    const error = isObject(body) ? body['error'] : undefined;
    const why = isObject(error) ? String(error['message']) : `HTTP ${status}`;
    super(`The gateway refused the worker: ${why}`);
  }
}

const backOff = (failures: number, signal: AbortSignal): Promise<unknown> =>
  delay(Math.min(MAX_BACKOFF_MS, 100 * 2 ** failures) * (1 - Math.random() / 2), 0, {
    signal,
  }).catch(() => {});

class Worker {
  private readonly running = new Set<Work>();
  private readonly origin: string;
  private readonly headers: Headers;
  private readonly onError: (error: unknown) => void;
  /** Ends a poll that can bring nothing, once the worker has room or nothing left to wait for. */
  private freed = new AbortController();

  constructor(
    private readonly options: WorkerOptions,
    private readonly handler: Handler,
  ) {
    if (!options.key?.trim()) throw new TypeError('runWorker needs a key.');
    if (!((options.concurrency ?? 1) >= 1)) throw new RangeError('concurrency must be 1 or more.');
    this.origin = new URL(options.gateway).origin;
    this.headers = new Headers({
      authorization: `Bearer ${options.key.trim()}`,
      'content-type': 'application/json',
    });
    this.onError = options.onError ?? console.error;
  }

  private get isStopping(): boolean {
    return this.options.signal?.aborted ?? false;
  }

  async run(): Promise<void> {
    for (let failures = 0; !this.isStopping || this.running.size > 0;) {
      const { signal } = (this.freed = new AbortController());
      try {
        await this.poll(signal);
        failures = 0;
      } catch (error) {
        if (error instanceof Refused) {
          for (const { stop } of this.running) stop.abort();
          throw error;
        }
        if (error === signal.reason) continue;
        if (failures === 0) this.onError(error);
        await backOff((failures += 1), signal);
      }
    }
  }

  /** A poll that offers capacity is never cut short, since its answer may hold turns. */
  private async poll(freed: AbortSignal): Promise<void> {
    const { concurrency = 8 } = this.options;
    const capacity = this.isStopping ? 0 : concurrency - this.running.size;
    const held = [...this.running].filter(({ stop }) => !stop.signal.aborted);
    const holding = held.map(({ turn }) => turn);
    const answer = await this.post('poll', { capacity, holding }, capacity > 0 ? undefined : freed);
    const { assignments, stop } = PollAnswer.parse(answer);
    for (const work of held) if (stop.includes(work.turn)) work.stop.abort();
    for (const assignment of assignments) {
      const work = { turn: assignment.turn, stop: new AbortController() };
      this.running.add(work);
      void this.work(assignment, work.stop.signal)
        .catch(this.onError)
        .finally(() => {
          this.running.delete(work);
          this.freed.abort();
        });
    }
  }

  private async work({ turn, request, statement }: Assignment, signal: AbortSignal): Promise<void> {
    const progress = (text: string): Promise<void> =>
      this.answer(turn, { state: 'working', text }, signal);
    try {
      const result = await this.handler(request, { ...readStatement(statement), signal, progress });
      const answer = typeof result === 'string' ? { text: result } : result;
      // The handler has returned, so nobody would finish a task that it left working.
      const state = !answer?.state || answer.state === 'working' ? 'completed' : answer.state;
      await this.answer(turn, { ...answer, state }, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.onError(error);
      // The error's own words may hold what a caller must not see.
      await this.answer(turn, { state: 'failed', text: 'The agent failed.' }, signal);
    }
  }

  private async answer(turn: string, answer: Answer, signal: AbortSignal): Promise<void> {
    const body = writeJson(answer);
    for (let failures = 1; !signal.aborted; failures += 1) {
      try {
        await this.post(`turns/${turn}`, body);
        return;
      } catch (error) {
        // The turn is over: it was canceled, or an earlier try arrived after all.
        if (error instanceof Refused && error.status === 409) return;
        if (error instanceof Refused || (this.isStopping && failures >= LAST_TRIES)) throw error;
        await backOff(failures, signal);
      }
    }
  }

  private async post(path: string, body: object | string, cut?: AbortSignal): Promise<unknown> {
    const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const response = await fetch(`${this.origin}/worker/${path}`, {
      method: 'POST',
      headers: this.headers,
      body: typeof body === 'string' ? body : JSON.stringify(body),
      redirect: 'manual',
      signal: cut ? AbortSignal.any([cut, timeout]) : timeout,
    });
    const { ok, status } = response;
    if (ok) return readJson(response, this.options);
    const problem: unknown = await response.json().catch(() => undefined);
    if (status < 500 && status !== 408 && status !== 429) throw new Refused(status, problem);
    throw new Error(`The gateway answered HTTP ${status}.`);
  }
}

/**
 * Answers an agent's tasks from wherever the gateway can be reached, through outages on either
 * side. Rejects if the gateway refuses the key.
 */
export async function runWorker(options: WorkerOptions, handler: Handler): Promise<void> {
  await new Worker(options, handler).run();
}
