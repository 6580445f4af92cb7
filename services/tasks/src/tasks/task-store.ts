import { setTimeout as delay } from 'node:timers/promises';
import { batchedLookup, Batcher } from '@handfast/batch';
import { Bus } from '@handfast/bus';
import {
  type Access,
  changeNoticeOf,
  changesIn,
  type Progress,
  type TaskEvent,
  TASKS_CHANGED_SUBJECT,
  UPDATE_BYTES,
} from '@handfast/contracts';
import { type Decider, EventLog } from '@handfast/event-log';
import { Background, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { v4 as uuid, validate as isUuid } from 'uuid';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import { decide } from './decide.ts';
import { Lanes } from './lanes.ts';
import { Roster } from './roster.ts';
import { belongsTo, type Command, evolve, sizeOf, type Task } from './task.ts';

/** Under load, changes share a notice, and other replicas hear of them this much later. */
const NOTICE_REST_MS = 10;

/** How late a watcher may hear of a change whose notice was lost. */
const RECHECK_EVERY_MS = 1_000;

/** What storing one more event costs, as if it were content. */
const EVENT_BYTES = 4 * 1024;

type Listener = (task: Task) => void;

interface Watch {
  listeners: Set<Listener>;
  /** The version that all of them have seen. */
  version: number;
  /** This replica's changes that are under way. Each ends by telling them how the task stands. */
  changes: number;
}

export const streamOf = (id: string): string => `task:${id}`;

const bytesOf = (progress: Progress | Progress[]): number =>
  [progress]
    .flat()
    .reduce(
      (sum, step) =>
        sum + sizeOf(step) + EVENT_BYTES + (step.artifacts?.length ?? 0) * UPDATE_BYTES,
      0,
    );

/** Reads and changes tasks, and tells those who watch them, on whichever replica. */
@Injectable()
export class TaskStore {
  readonly lanes = new Lanes();
  private readonly sizes = batchedLookup(
    (streams) => this.log.sizes(streams),
    ({ stream }) => stream,
  );
  private readonly watches = new Map<string, Watch>();
  private readonly changeListeners: Listener[] = [];
  private readonly waiters = new Roster<() => void>();
  private readonly notices: Batcher<[id: string, version: number]>;

  private readonly decider: Decider<Task, Command, TaskEvent>;

  constructor(
    @Inject(SETTINGS) { HANDFAST_MAX_TASK_SIZE: maxSize }: Settings,
    private readonly log: EventLog<TaskEvent>,
    private readonly db: Kysely<Tables>,
    bus: Bus,
    background: Background,
  ) {
    this.decider = { decide: (task, command) => decide(task, command, maxSize), evolve };
    const self = uuid();
    this.notices = new Batcher((changed) => {
      bus.notify(TASKS_CHANGED_SUBJECT, changeNoticeOf(self, changed));
      return delay(NOTICE_REST_MS);
    });
    bus.onNotice(TASKS_CHANGED_SUBJECT, (text) => {
      if (text.startsWith(self)) return;
      for (const [id, version] of changesIn(text))
        if (version > (this.watches.get(id)?.version ?? Infinity)) this.reload(id);
    });
    background.repeat('recheck watched tasks', { everyMs: RECHECK_EVERY_MS }, () => this.recheck());
    void background.drainOver.then(() => this.waiters.list().forEach((release) => release()));
  }

  async load(id: string): Promise<Task | null> {
    return isUuid(id) ? this.log.load(streamOf(id), this.decider) : null;
  }

  /** Loads on a connection's behalf, so a large task waits for that connection's turn. */
  async loadInTurn(connectionId: string, id: string): Promise<Task | null> {
    const [stored] = isUuid(id) ? await this.sizes(streamOf(id)) : [];
    return this.lanes.read(connectionId, stored?.bytes ?? 0, () => this.load(id));
  }

  async loadFor(access: Access, id: string): Promise<Task | null> {
    const task = await this.loadInTurn(access.connectionId, id);
    return task && !task.erased && belongsTo(task, access) ? task : null;
  }

  /** The ids of those that are no longer at the version given. */
  async findChanged(seen: [id: string, version: number][]): Promise<string[]> {
    if (seen.length === 0) return [];
    const { rows } = await sql<{ id: string }>`
      select distinct id
      from unnest(${seen.map(([id]) => id)}::uuid[], ${seen.map(([, version]) => version)}::int[])
        as seen (id, version)
      left join tasks using (id)
      where tasks.version is distinct from seen.version`.execute(this.db);
    return rows.map(({ id }) => id);
  }

  /**
   * `known` is the task as it was last seen, or null for a new one. A runtime's output waits for its
   * connection's turn, and the end of a task never does.
   */
  async change(id: string, known: Task | null, command: Command): Promise<Task> {
    const execute = (): Promise<Task> =>
      this.log.execute(streamOf(id), this.decider, command, {
        known: { state: known, version: known?.version ?? 0 },
      });
    const watch = this.watches.get(id);
    if (watch) watch.changes += 1;
    try {
      const task = await (known && command.type === 'Progress'
        ? this.lanes.run(known.access.connectionId, bytesOf(command.progress), execute)
        : execute());
      if (known && task.version > known.version) {
        this.tell(task);
        this.notices.add([id, task.version]);
        for (const listener of this.changeListeners) listener(task);
      }
      return task;
    } finally {
      if (watch) watch.changes -= 1;
    }
  }

  /** Hears of every change that this replica makes to a task that exists. */
  onChange(listener: Listener): void {
    this.changeListeners.push(listener);
  }

  /** Gives the function that ends the watch. */
  watch({ id, version }: Task, listener: Listener): () => void {
    const watch = this.watches.get(id) ?? { listeners: new Set(), version, changes: 0 };
    const { listeners } = watch;
    listeners.add(listener);
    watch.version = Math.min(watch.version, version);
    this.watches.set(id, watch);
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.watches.delete(id);
    };
  }

  /**
   * The task once `isReady`, or as it is after `waitMs` or when this replica stops. It `isStale`
   * unless this request has just changed it.
   */
  until(
    task: Task,
    isReady: (task: Task) => boolean,
    waitMs: number,
    { isStale = false } = {},
  ): Promise<Task> {
    if (waitMs <= 0 || isReady(task)) return Promise.resolve(task);
    return new Promise((resolve) => {
      let latest = task;
      const release = (): void => {
        clearTimeout(timer);
        unwatch();
        leave();
        resolve(latest);
      };
      const timer = setTimeout(release, waitMs);
      const unwatch = this.watch(task, (changed) => {
        if (changed.version > latest.version) latest = changed;
        if (isReady(latest)) release();
      });
      const leave = this.waiters.add(release);
      if (isStale) this.reload(task.id);
    });
  }

  /** A token stream changes while the question is asked, which must not have it read whole. */
  private async recheck(): Promise<void> {
    const seen = new Map(Array.from(this.watches, ([id, { version }]) => [id, version]));
    for (const id of await this.findChanged([...seen])) {
      const watch = this.watches.get(id);
      if (watch?.changes === 0 && watch.version === seen.get(id)) this.reload(id);
    }
  }

  private reload(id: string): void {
    this.load(id).then(
      (task) => task && this.tell(task),
      () => {},
    );
  }

  private tell(task: Task): void {
    const watch = this.watches.get(task.id);
    if (!watch) return;
    watch.version = Math.max(watch.version, task.version);
    watch.listeners.forEach((listener) => listener(task));
  }
}
