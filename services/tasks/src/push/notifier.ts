import {
  type Dialect,
  encodeTask,
  type PushConfig,
  pushHeadersOf,
  withReplyInBoth,
  withTaskIds,
} from '@handfast/a2a';
import { Access, type PushEnd, type TaskEvent } from '@handfast/contracts';
import { hasCode, messageOf } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { stringifyJson } from '@handfast/json';
import {
  type Claim,
  LOGGER,
  type Logger,
  Outbox,
  type Outcome,
  RemoteClient,
  SETTINGS,
} from '@handfast/service';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { sql } from 'kysely';
import { Allows, Stopped } from '../access/allows.ts';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import { Tails } from '../streams/tails.ts';
import { type TailEvent, updatesOf } from '../streams/updates.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { viewOf } from '../tasks/view.ts';
import { PushSecrets } from './push-secrets.ts';

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 1024 * 1024;
const AFTER_OUTAGE_MS = 1_000;

type Push = Omit<Tables['pushes'], 'due_at'>;

interface Receiver {
  access: Access;
  dialect: Dialect;
  contextId: string;
  config: PushConfig;
}

/** The bodies that take a receiver through `version`. */
interface Step {
  version: number;
  bodies: object[];
}

/**
 * Posts a task's updates to each receiver, in order. A config is a cursor on its task's events, so a
 * notification is as durable as its event.
 */
@Injectable()
export class Notifier implements OnApplicationBootstrap {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly outbox: Outbox,
    private readonly log: EventLog<TaskEvent>,
    private readonly tails: Tails,
    private readonly store: TaskStore,
    private readonly secrets: PushSecrets,
    private readonly allows: Allows,
    private readonly client: RemoteClient,
  ) {}

  onApplicationBootstrap(): void {
    const attempts = this.settings.HANDFAST_PUSH_ATTEMPTS;
    const wake = this.outbox.open<Push>({
      name: 'push',
      table: 'pushes',
      key: ['task_id', 'slot'],
      ready: sql`
        select pushes.*, pushes.connection_id as lane
        from pushes join tasks on tasks.id = task_id where tasks.version > through`,
      everyMs: 500,
      limit: 256,
      perLane: 16,
      leaseMs: 20_000,
      retries: { firstMs: 1_000, longestMs: 3_600_000, jitter: 0.25, attempts },
      send: (claim, signal) =>
        this.deliver(claim, signal).catch((err: unknown) => {
          if (hasCode(err, 'unavailable')) throw err;
          // No other fault of ours is the receiver's failure either.
          this.logger.warn({ taskId: claim.row.task_id, err }, 'A push will be tried again.');
          return { againInMs: AFTER_OUTAGE_MS };
        }),
      giveUp: (push, failure) => {
        this.logger.warn({ taskId: push.task_id, failure }, 'A push receiver was given up.');
        return this.end(push, 'attempts_exhausted');
      },
    });
    this.store.onChange(({ id, pushes }) => pushes.length > 0 && wake(id));
  }

  /** Delivers one page of events. */
  private async deliver(claim: Claim<Push>, signal: AbortSignal): Promise<Outcome> {
    const { row: push } = claim;
    const [{ events }, receiver] = await Promise.all([
      this.tails.read(push.task_id, push.through),
      this.receiverOf(push),
    ]);
    if (!receiver) return { againInMs: AFTER_OUTAGE_MS };
    for (const { version, bodies } of await this.stepsOf(push.task_id, receiver, events)) {
      for (const body of bodies) {
        // The position changes when the config is replaced.
        if ((await claim.renew())?.position !== push.position) {
          claim.note({ attempts: 0 });
          return { againInMs: 0 };
        }
        const failure = await this.post(receiver, body, signal);
        if (failure instanceof Stopped) return this.end(push, 'access_ended');
        if (failure) return { failure };
      }
      claim.note({ through: version, attempts: 0 });
    }
    const isOver = events.some(({ type }) => type === 'TaskFinished');
    return isOver ? this.end(push, 'delivered') : { againInMs: 0 };
  }

  /** There is none once the task is erased. */
  private async receiverOf({ position }: Push): Promise<Receiver | undefined> {
    const [event] = await this.log.at([position]);
    if (event?.type !== 'PushConfigured' || !event.content) return undefined;
    const { via = event.data.connectionId, dialect } = event.data;
    const { sealed, contextId } = event.content;
    const access = Access.parse({ ...event.data, via: via ?? undefined });
    return { access, dialect, contextId, config: await this.secrets.open(access, sealed) };
  }

  /** 1.0 receivers get each update. Those of 0.3 expect the whole task, so one post covers a page. */
  private async stepsOf(
    taskId: string,
    { dialect, contextId }: Receiver,
    events: TailEvent[],
  ): Promise<Step[]> {
    const steps = events.map((event) => ({
      version: event.version,
      bodies: updatesOf(event).map((update) => withTaskIds(update, taskId, contextId)),
    }));
    const last = steps.at(-1);
    if (dialect !== '0.3' || !last || steps.every(({ bodies }) => bodies.length === 0))
      return steps;
    const task = await this.store.load(taskId);
    const bodies = task && !task.erased ? [encodeTask(withReplyInBoth(viewOf(task)), '0.3')] : [];
    return [{ version: last.version, bodies }];
  }

  /** Gives what went wrong, if anything did. */
  private async post(
    { access, dialect, config }: Receiver,
    body: object,
    signal: AbortSignal,
  ): Promise<Stopped | string | undefined> {
    try {
      const { status } = await this.client.request({
        url: config.url,
        method: 'POST',
        headers: pushHeadersOf(config, dialect),
        body: stringifyJson(body),
        timeoutMs: TIMEOUT_MS,
        maxBytes: MAX_ANSWER_BYTES,
        signal,
        permit: this.allows.permitFor(access),
      });
      return status >= 200 && status < 300 ? undefined : `The receiver answered ${status}.`;
    } catch (error) {
      if (hasCode(error, 'unavailable')) throw error;
      return error instanceof Stopped ? error : messageOf(error);
    }
  }

  private async end({ task_id: id, slot }: Push, reason: PushEnd): Promise<'done'> {
    await this.store.change(id, await this.store.load(id), { type: 'EndPush', slot, reason });
    return 'done';
  }
}
