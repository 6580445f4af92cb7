import { isDeepStrictEqual } from 'node:util';
import {
  contextIdOf,
  type EncodedCall,
  endsStream,
  isHeld,
  isTerminal,
  type OutboundCall,
  type Reply,
  type StreamEvent,
  type Task as WireTask,
} from '@handfast/a2a';
import { hasCode } from '@handfast/errors';
import type { Permit } from '@handfast/outbound';
import { aliasOf } from '../../contexts/aliases.projection.ts';
import { filterOf } from '../filters.ts';
import { contentOf } from '../../tasks/trail.ts';
import type { Job } from '../driver.ts';
import { Ended, FELL_SILENT, FORGOTTEN, LOST_CONTACT } from '../endings.ts';
import { reportsOf } from '../reports.ts';
import { hangUpWith } from './hang-up.ts';
import { PAUSE, withPauses } from './pauses.ts';
import { type A2aTarget, prepare } from './target.ts';
import { TurnReader } from './turn-reader.ts';

const POLL_TIMEOUT_MS = 30_000;
/** How long a stream's last status, or a lone message, waits for whatever may follow it. */
const HOLD_MS = 250;
/** A silent stream is checked by a poll after the first of these, and then ever less often. */
const [MIN_SILENCE_MS, MAX_SILENCE_MS] = [2_000, 30_000];
/** How long a task may stand still after a message has closed its stream. */
const LAST_WORDS_MS = 5_000;
/** JSON-RPC's codes, and HTTP+JSON's. */
const TASK_NOT_FOUND: unknown[] = [-32001, 404];
const NOT_OFFERED: unknown[] = [-32601, -32004, -32009];
/** The agent has no such task, or lets none be fetched. Any other error may pass. */
const NO_TASK_TO_GET: unknown[] = [...TASK_NOT_FOUND, ...NOT_OFFERED, 405, 501];

/** `refused` is for a stream that the agent would not serve, and of which nothing was taken. */
type Outcome = 'heard' | 'refused' | 'empty';

function ignoreFailureToReach(error: unknown): undefined {
  if (hasCode(error, 'upstream_unreachable', 'upstream_timeout', 'upstream_invalid')) return;
  throw error;
}

/** One turn as an A2A agent reports it: in its answer, on a stream, and to polls. */
export class RemoteTurn {
  private reader: TurnReader | undefined;
  private heardAt = Date.now();

  /** `contextId` is the id by which the agent is known to have the conversation. */
  constructor(
    private readonly job: Job,
    private readonly target: A2aTarget,
    private contextId = job.task.remote?.contextId,
  ) {}

  /** The id of a new conversation goes into the answer's own commit, if it has one. */
  async hearAnswer(reply: Reply): Promise<void> {
    const { job, target } = this;
    const issued = this.issuedIn([reply]);
    const alias = issued === undefined ? undefined : aliasOf(job.task, issued);
    try {
      if (await job.hear(reply, target.client.endpoint, alias))
        this.contextId = issued ?? this.contextId;
    } finally {
      await this.noteContext([reply]);
    }
  }

  /** Sends the turn, and reads the stream that answers it. */
  async hearStream(request: EncodedCall): Promise<Outcome> {
    const isRefusal = (first: StreamEvent): boolean =>
      'error' in first && NOT_OFFERED.includes(first.error.code);
    const outcome = await this.listen(request, isRefusal, this.job.permit);
    const { job } = this;
    // A caller who reads a stream to its end could otherwise never send what the agent asks for.
    const wantsSignIn = job.task.status.state === 'TASK_STATE_AUTH_REQUIRED' && !isHeld(job.task);
    if (job.isOpen && outcome === 'heard' && wantsSignIn) await job.hear({ closesStreams: true });
    if (job.isOpen && this.reading.hasLastWords) await this.follow();
    return outcome;
  }

  /** Subscribes if it can. Otherwise it polls, less often the longer the task takes. */
  async follow(): Promise<void> {
    const { job, target, reading } = this;
    if (!job.task.remote) throw new Ended(LOST_CONTACT);
    const began = Date.now();
    let subscribes = target.client.endpoint.streaming;
    while (job.isOpen) {
      if (subscribes) subscribes = await this.subscribe();
      await job.rest(Math.min(1_000, 10 + (Date.now() - began) / 4));
      if (!job.isOpen) return;
      const reply = await this.poll();
      const code = reply && 'error' in reply ? reply.error.code : undefined;
      if (reply && 'task' in reply) {
        await this.take([reply]);
        if (job.isOpen && reading.stillForMs > LAST_WORDS_MS) await this.store(reading.settle());
      } else if (reading.hasLastWords && NO_TASK_TO_GET.includes(code)) {
        await this.store(reading.settle());
      } else if (TASK_NOT_FOUND.includes(code)) {
        throw new Ended(FORGOTTEN);
      } else if (Date.now() - this.heardAt > target.silenceMs) {
        if (code === undefined || !reading.hasLastWords) throw new Ended(FELL_SILENT);
        await this.store(reading.settle());
      }
    }
  }

  async poll(timeoutMs = POLL_TIMEOUT_MS): Promise<Reply | undefined> {
    const { job, target } = this;
    const limits = {
      timeoutMs: Math.min(timeoutMs, job.leftMs),
      signal: job.signal,
      weigh: job.weigh,
    };
    const request = await this.ask('GetTask');
    return request && target.client.call(request, limits).catch(ignoreFailureToReach);
  }

  /** A plain call needs none. */
  private get reading(): TurnReader {
    const { task } = this.job;
    this.reader ??= new TurnReader(filterOf(task)?.redacts ?? false, task.turn?.message.messageId);
    return this.reader;
  }

  private async ask(method: 'GetTask' | 'SubscribeToTask'): Promise<EncodedCall | undefined> {
    const { job, target } = this;
    if (!job.task.remote) return undefined;
    const call: OutboundCall = { method, id: job.task.remote.taskId };
    return job.throughOutages(() => prepare(target, job.task, call));
  }

  /** Gives whether it is worth trying again. */
  private async subscribe(): Promise<boolean> {
    const request = await this.ask('SubscribeToTask');
    // Without an opening snapshot, updates could have been missed. Polling misses nothing.
    const isRefusal = (first: StreamEvent): boolean => !('task' in first);
    try {
      return !!request && (await this.listen(request, isRefusal)) === 'heard';
    } catch (error) {
      ignoreFailureToReach(error);
      return true;
    }
  }

  /** A send has a `permit`. A subscription has none, and is left if it opens with silence, or errs. */
  private async listen(
    request: EncodedCall,
    isRefusal: (first: StreamEvent) => boolean,
    permit?: Permit,
  ): Promise<Outcome> {
    const { job, target, reading } = this;
    const isSubscription = !permit;
    const hangUp = hangUpWith(job);
    const limits = { timeoutMs: job.leftMs, signal: hangUp.signal, permit, weigh: job.weigh };
    const source = target.client.stream(request, limits);

    let outcome: Outcome = 'empty';
    let lastAt = Date.now();
    const patienceMs = (): number =>
      reading.isHolding
        ? HOLD_MS
        : Math.min(MAX_SILENCE_MS, Math.max(MIN_SILENCE_MS, (Date.now() - lastAt) / 2));
    try {
      for await (const step of withPauses(source, patienceMs, hangUp.now)) {
        if (step === PAUSE) {
          if (isSubscription && (outcome === 'empty' || reading.hasLastWords)) return 'refused';
          await this.hearSilence(Date.now() - lastAt);
        } else {
          if (outcome === 'empty' && step.slice(0, 1).some(isRefusal)) return 'refused';
          const fault = isSubscription ? step.findIndex(isFault) : -1;
          [outcome, lastAt] = ['heard', Date.now()];
          await this.take(fault < 0 ? step : step.slice(0, fault));
          if (fault >= 0) outcome = 'refused';
        }
        if (!job.isOpen) return outcome;
        if (outcome === 'refused') break;
      }
    } catch (error) {
      if (hasCode(error, 'upstream_invalid', 'upstream_timeout')) await this.store(reading.pause());
      throw error;
    } finally {
      if (outcome !== 'empty') this.heardAt = Date.now();
    }
    await this.store(reading.end());
    return outcome;
  }

  private async hearSilence(forMs: number): Promise<void> {
    const { job, target, reading } = this;
    if (reading.isHolding) return this.store(reading.pause());
    if (reading.hasLoneMessage)
      return forMs < target.silenceMs ? undefined : this.store(reading.end());
    if (!job.task.delivered) return;
    // The task may have ended unannounced, as on another of the agent's replicas. Only its end is
    // taken from the poll, since the stream may yet bring any chunk that a snapshot holds.
    const reply = await this.poll(MIN_SILENCE_MS).catch(() => undefined);
    if (reply && 'task' in reply && endsStream(reply.task.status.state) && !this.isOld(reply.task))
      await this.take([reply]);
  }

  /** Whether a snapshot shows the task as it was before this turn, still asking its question. */
  private isOld({ status: { state, message } }: WireTask): boolean {
    const { task } = this.job;
    if (task.decisionIds.length === 1 || isTerminal(state) || !endsStream(state)) return false;
    if (!message) return true;
    return contentOf(task).history.some(
      ({ messageId, parts }) =>
        messageId === message.messageId || isDeepStrictEqual(parts, message.parts),
    );
  }

  private async take(events: StreamEvent[]): Promise<void> {
    const { job, reading } = this;
    this.heardAt = Date.now();
    await this.noteContext(events);
    const [first] = events;
    // The stream of a later turn may open with the task as it was.
    if (first && 'task' in first && !job.task.delivered && this.isOld(first.task))
      events[0] = { task: { ...first.task, status: { state: 'TASK_STATE_WORKING' } } };
    await this.store(events.flatMap((event) => reading.read(event)));
  }

  private issuedIn(events: StreamEvent[]): string | undefined {
    const issued = events.map(contextIdOf).findLast(Boolean);
    return issued === this.contextId ? undefined : issued;
  }

  /** Before the answer is stored, so that no caller can go on with the conversation any sooner. */
  private async noteContext(events: StreamEvent[]): Promise<void> {
    const { job, target } = this;
    const issued = this.issuedIn(events);
    if (!issued) return;
    await job.throughOutages(() => target.contexts.remember(job.task, issued));
    this.contextId = issued;
  }

  private async store(events: StreamEvent[]): Promise<void> {
    for (const report of reportsOf(events)) {
      await this.job.hear(report, this.target.client.endpoint);
      if (!this.job.isOpen) return;
    }
  }
}

const isFault = (event: StreamEvent): boolean => 'error' in event || 'invalid' in event;
