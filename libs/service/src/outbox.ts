import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { hasCode, messageOf } from '@handfast/errors';
import type { Database } from '@handfast/event-log';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import type { RawBuilder } from 'kysely';
import type { Background } from './background.ts';
import { type Claim, type OutboxTable, type Owed, owesAny, takeDue } from './claims.ts';
import type { Logger } from './logger.ts';
import { Setbacks } from './setbacks.ts';

/** The pause doubles with each failure in a row. */
export interface Retries {
  firstMs: number;
  longestMs: number;
  /** The most that is taken off a pause, as a share, to spread the retries of one outage. */
  jitter?: number;
  /** Without it, an item is tried for as long as it is ready. */
  attempts?: number;
}

/** `done` deletes the row. A `failure` counts as an attempt, and `againInMs` does not. */
export type Outcome = 'done' | { failure: string } | { againInMs: number };

export interface Queue<Row extends Owed> extends OutboxTable<Row> {
  /** Of its job, in metrics and logs. */
  name: string;
  /** How often to look for what has come due. */
  everyMs?: number;
  /** Runs before each look, to add the rows for what other tables show to be owed. */
  gather?: RawBuilder<unknown>;
  retries: Retries;
  /**
   * May run more than once for an item. To throw is to fail, unless the error is `unavailable`.
   * `stopping` ends with the service.
   */
  send(claim: Claim<Row>, stopping: AbortSignal): Promise<Outcome>;
  /** Runs after the last failure, before the row is deleted. */
  giveUp?(row: Row, failure: string): Promise<unknown>;
}

/** How long a stopping service waits for a send that it cannot interrupt. */
const GRACE_MS = 1_000;
const AFTER_OUTAGE_MS = 1_000;

export const pauseAfter = (attempts: number, { firstMs, longestMs, jitter = 0 }: Retries): number =>
  Math.min(firstMs * 2 ** (attempts - 1), longestMs) * (1 - jitter * Math.random());

/** Delivers what a service owes to other hosts, at least once, through outages and restarts. */
export class Outbox implements BeforeApplicationShutdown {
  private readonly stopping = new AbortController();
  private readonly running = new Map<Pick<Claim<Owed>, 'release'>, Promise<void>>();

  constructor(
    private readonly db: Database,
    private readonly background: Background,
    private readonly logger: Logger,
  ) {
    setMaxListeners(0, this.stopping.signal);
  }

  /**
   * Returns a function that says that something may be due. Given a value of the first key column,
   * it looks at those rows alone.
   */
  open<Row extends Owed>(queue: Queue<Row>): (id?: string) => void {
    const { name, everyMs = 1_000, key, limit, perLane } = queue;
    const { signal } = this.stopping;
    const claims = new Set<Claim<Row>>();
    const named = new Set<string>();
    const setbacks = new Setbacks(name, this.background, this.logger);
    let sweptAt = -Infinity;

    const busyLanes = (): string[] => {
      const counts = new Map<string, number>();
      for (const { lane } of claims) counts.set(lane, (counts.get(lane) ?? 0) + 1);
      return [...counts].flatMap(([lane, count]) => (count >= perLane ? lane : []));
    };
    const wake = (id?: string): void => {
      if (id === undefined) sweptAt = -Infinity;
      else named.add(id);
      wakeJob();
    };
    const run = async (claim: Claim<Row>): Promise<void> => {
      // If the outcome cannot be stored, the lease runs out instead.
      await this.attempt(queue, claim, setbacks).catch((err: unknown) =>
        this.logger.warn({ job: name, err }, 'The outcome of a delivery was not stored.'),
      );
      const hadBacklog = claims.size >= limit || busyLanes().length > 0;
      claims.delete(claim);
      this.running.delete(claim);
      wake(hadBacklog ? undefined : String(claim.row[key[0]]));
    };

    const wakeJob = this.background.repeat(name, { everyMs }, async () => {
      const isSweep = named.size === 0 || performance.now() - sweptAt >= everyMs;
      const among = isSweep ? undefined : [...named];
      named.clear();
      if (claims.size >= limit || signal.aborted) return false;
      if (isSweep) sweptAt = performance.now();
      await queue.gather?.execute(this.db);
      if (isSweep && claims.size === 0 && !(await owesAny(this.db, queue))) return 'idle';
      const choice = { among, held: [...claims], busyLanes: busyLanes() };
      for (const claim of await takeDue(this.db, queue, choice)) {
        claims.add(claim);
        if (signal.aborted) await claim.release(0);
        else this.running.set(claim, run(claim));
      }
      return false;
    });
    return wake;
  }

  /** What is under way goes back, for another replica to take at once. */
  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await Promise.race([Promise.all(this.running.values()), delay(GRACE_MS, null, { ref: false })]);
    await Promise.allSettled(Array.from(this.running.keys(), (claim) => claim.release(0)));
  }

  private async attempt<Row extends Owed>(
    queue: Queue<Row>,
    claim: Claim<Row>,
    setbacks: Setbacks,
  ): Promise<void> {
    const { signal } = this.stopping;
    const { row } = claim;
    const outcome = await claim
      .during(() => queue.send(claim, signal))
      .catch((err: unknown): Outcome => {
        // Such as while the other services start. It is not the receiver's failure.
        if (hasCode(err, 'unavailable')) {
          setbacks.note(err);
          return { againInMs: AFTER_OUTAGE_MS };
        }
        this.logger.warn({ job: queue.name, id: claim.id, err }, 'A delivery has failed.');
        return { failure: messageOf(err) };
      });
    if (outcome === 'done') return claim.remove();
    if ('againInMs' in outcome) return claim.release(outcome.againInMs);
    if (signal.aborted) return claim.release(0);
    const attempts = row.attempts + 1;
    if (attempts < (queue.retries.attempts ?? Infinity)) {
      claim.note({ attempts });
      return claim.release(pauseAfter(attempts, queue.retries));
    }
    // Another replica may have taken it over, or it may be owed afresh.
    if (!(await claim.renew())) return;
    await queue.giveUp?.(row, outcome.failure);
    await claim.remove();
  }
}
