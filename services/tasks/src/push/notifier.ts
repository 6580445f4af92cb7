import {
  encodeTask,
  type PushConfig,
  pushHeadersOf,
  withReplyInBoth,
  withTaskIds,
} from '@handfast/a2a';
import type { Access, PushEnd } from '@handfast/contracts';
import { hasCode, messageOf } from '@handfast/errors';
import { stringifyJson } from '@handfast/json';
import { LOGGER, type Logger, RemoteClient, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Allows, Stopped } from '../access/allows.ts';
import type { Settings } from '../settings.ts';
import { Tails } from '../streams/tails.ts';
import { type TailEvent, updatesOf } from '../streams/updates.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { viewOf } from '../tasks/view.ts';
import { type Claim, PushQueue } from './push-queue.ts';
import { PushSecrets } from './push-secrets.ts';

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 1024 * 1024;
const FIRST_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 3_600_000;

/** Doubles with each failure. The jitter spreads the retries that one outage has caused. */
const retryDelayOf = (attempts: number, jitter = Math.random()): number =>
  Math.min(FIRST_RETRY_MS * 2 ** (attempts - 1), LONGEST_RETRY_MS) * (1 - jitter / 4);

/** The bodies that take a receiver through `version`. */
interface Step {
  version: number;
  bodies: object[];
}

function accessOf({ config: { connectionId, caller, callee } }: Claim): Access {
  return { connectionId, caller, callee };
}

/** Posts a task's updates to one receiver, in order. */
@Injectable()
export class Notifier {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly queue: PushQueue,
    private readonly tails: Tails,
    private readonly store: TaskStore,
    private readonly secrets: PushSecrets,
    private readonly allows: Allows,
    private readonly client: RemoteClient,
  ) {}

  /** Delivers one page of events, and gives up the lease. */
  async deliver(claim: Claim, signal: AbortSignal): Promise<void> {
    const { events } = await this.tails.read(claim.taskId, claim.through);
    const config = await this.secrets.open(accessOf(claim), claim.content.sealed);
    for (const { version, bodies } of await this.stepsOf(claim, events)) {
      for (const body of bodies) {
        if (!(await this.queue.renew(claim)))
          return this.queue.release({ ...claim, attempts: 0 }, 0);
        const failure = await this.post(config, claim, body, signal);
        if (failure instanceof Stopped) return this.end(claim, 'access_ended');
        if (failure)
          return signal.aborted ? this.queue.release(claim, 0) : this.retry(claim, failure);
      }
      claim.through = version;
      claim.attempts = 0;
    }
    if (events.some(({ type }) => type === 'TaskFinished')) return this.end(claim, 'delivered');
    return this.queue.release(claim, 0);
  }

  /** 1.0 receivers get each update. Those of 0.3 expect the whole task, so one post covers a page. */
  private async stepsOf({ taskId, config, content }: Claim, events: TailEvent[]): Promise<Step[]> {
    const steps = events.map((event) => ({
      version: event.version,
      bodies: updatesOf(event).map((update) => withTaskIds(update, taskId, content.contextId)),
    }));
    const last = steps.at(-1);
    if (config.dialect !== '0.3' || !last || steps.every(({ bodies }) => bodies.length === 0))
      return steps;
    const task = await this.store.load(taskId);
    const bodies = task && !task.erased ? [encodeTask(withReplyInBoth(viewOf(task)), '0.3')] : [];
    return [{ version: last.version, bodies }];
  }

  /** Gives what went wrong, if anything did. */
  private async post(
    config: PushConfig,
    claim: Claim,
    body: object,
    signal: AbortSignal,
  ): Promise<Stopped | string | undefined> {
    try {
      const { status } = await this.client.request({
        url: config.url,
        method: 'POST',
        headers: pushHeadersOf(config, claim.config.dialect),
        body: stringifyJson(body),
        timeoutMs: TIMEOUT_MS,
        maxBytes: MAX_ANSWER_BYTES,
        signal,
        permit: this.allows.permitFor(accessOf(claim)),
      });
      return status >= 200 && status < 300 ? undefined : `The receiver answered ${status}.`;
    } catch (error) {
      // An outage of our own is not the receiver's failure.
      if (hasCode(error, 'unavailable')) throw error;
      return error instanceof Stopped ? error : messageOf(error);
    }
  }

  private retry(claim: Claim, failure: string): Promise<void> {
    const attempts = claim.attempts + 1;
    if (attempts < this.settings.HANDFAST_PUSH_ATTEMPTS)
      return this.queue.release({ ...claim, attempts }, retryDelayOf(attempts));
    this.logger.warn({ taskId: claim.taskId, failure }, 'A push receiver was given up.');
    return this.end(claim, 'attempts_exhausted');
  }

  private async end({ taskId, slot }: Claim, reason: PushEnd): Promise<void> {
    await this.store.change(taskId, await this.store.load(taskId), {
      type: 'EndPush',
      slot,
      reason,
    });
  }
}
