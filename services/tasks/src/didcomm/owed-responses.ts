import { DIDCOMM_PROTOCOL, responseBodyOf, threadOf } from '@handfast/arp';
import { Background, LOGGER, type Logger } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { Allows, Stopped } from '../access/allows.ts';
import { Ended } from '../drivers/endings.ts';
import type { Tables } from '../migrations.ts';
import { refusedByPeer } from '../drivers/peer-endings.ts';
import { isUnderWay, type Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { viewOf } from '../tasks/view.ts';
import { Envelopes } from './envelopes.ts';

interface Owed {
  task_id: string;
  decision_id: string;
  attempts: number;
}

const SWEEP_SIZE = 100;
/** The first pause is longer than an attempt, so it is also the claim. Together, about 90 minutes. */
const FIRST_PAUSE_SECONDS = 30;
const LONGEST_PAUSE_SECONDS = 600;
const MAX_ATTEMPTS = 13;
/** A task that ends within this time is answered at once. A later one waits for the next sweep. */
const WATCH_MS = 10_000;

/** Sends each DIDComm caller the outcome of its request, through restarts, until it is taken. */
@Injectable()
export class OwedResponses {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
    private readonly allows: Allows,
    private readonly envelopes: Envelopes,
    background: Background,
  ) {
    background.repeat('send DIDComm responses', { everyMs: 1_000 }, () => this.sweep());
  }

  async owe(task: Task): Promise<void> {
    await sql`
      insert into owed_responses values (${task.id}, ${task.decisionId}, 0, now())
      on conflict (task_id) do update
      set decision_id = excluded.decision_id, attempts = 0, due_at = now()`.execute(this.db);
    this.store
      .until(task, ({ status }) => !isUnderWay(status.state), WATCH_MS, { isStale: true })
      .then(() => this.sweep())
      .catch(() => {});
  }

  private async sweep(): Promise<boolean> {
    const { rows } = await sql<Owed>`
      update owed_responses set attempts = attempts + 1, due_at = now() + make_interval(
        secs => least(${FIRST_PAUSE_SECONDS} * 2 ^ attempts, ${LONGEST_PAUSE_SECONDS}))
      where task_id in (
        select task_id from owed_responses where due_at <= now() and not exists (
          select from tasks where id = task_id
          and state in ('TASK_STATE_SUBMITTED', 'TASK_STATE_WORKING', 'TASK_STATE_AUTH_REQUIRED'))
        limit ${SWEEP_SIZE} for update skip locked)
      returning task_id, decision_id, attempts`.execute(this.db);
    // A slow recipient must not hold up the others.
    for (const owed of rows) this.settle(owed).catch(() => {});
    return rows.length === SWEEP_SIZE;
  }

  private async settle({
    task_id: taskId,
    decision_id: decisionId,
    attempts,
  }: Owed): Promise<void> {
    try {
      const task = await this.store.load(taskId);
      if (task?.decisionId === decisionId) await this.respond(task);
    } catch (err) {
      if (!(err instanceof Stopped)) {
        this.logger.warn({ taskId, attempts, err }, 'A DIDComm response was not taken.');
        if (!(err instanceof Ended) && attempts < MAX_ATTEMPTS) return;
      }
    }
    await sql`
      delete from owed_responses
      where task_id = ${taskId} and decision_id = ${decisionId}`.execute(this.db);
  }

  private async respond(task: Task): Promise<void> {
    const { access, turn, decisionId } = task;
    if (!turn) return;
    const envelope = await this.envelopes.address(access.caller, {
      id: `${decisionId}.reply`,
      type: `${DIDCOMM_PROTOCOL}/response`,
      from: access.callee,
      thid: threadOf(turn.message),
      body: { ...responseBodyOf(viewOf(task)), connection_id: access.connectionId },
    });
    const { status, error = '' } = await this.envelopes.post(
      envelope,
      this.allows.permitFor(access),
    );
    if (status < 300) return;
    const said = `It answered HTTP ${status} ${error.slice(0, 100)}`;
    throw status >= 500 || status === 429 ? new Error(said) : new Ended(refusedByPeer(said));
  }
}
