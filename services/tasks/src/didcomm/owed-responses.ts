import { DIDCOMM_PROTOCOL, responseBodyOf, threadOf } from '@handfast/arp';
import { hasCode, messageOf } from '@handfast/errors';
import { LOGGER, type Logger, Outbox, type Outcome } from '@handfast/service';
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

/** Together, about 90 minutes. */
const RETRIES = { firstMs: 30_000, longestMs: 600_000, attempts: 13 };
/** A task that ends within this time is answered at once. A later one waits for the next sweep. */
const WATCH_MS = 10_000;

/** Sends each DIDComm caller the outcome of its request, through restarts, until it is taken. */
@Injectable()
export class OwedResponses {
  private readonly wake: (taskId: string) => void;

  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
    private readonly allows: Allows,
    private readonly envelopes: Envelopes,
    outbox: Outbox,
  ) {
    this.wake = outbox.open<Owed>({
      name: 'send DIDComm responses',
      table: 'owed_responses',
      key: ['task_id'],
      ready: sql`
        select owed_responses.*, coalesce(connection_id, '') as lane
        from owed_responses left join tasks on id = task_id
        where state is null
          or state not in ('TASK_STATE_SUBMITTED', 'TASK_STATE_WORKING', 'TASK_STATE_AUTH_REQUIRED')`,
      limit: 1_000,
      perLane: 100,
      leaseMs: 30_000,
      retries: RETRIES,
      send: ({ row }) => this.send(row),
    });
  }

  async owe(task: Task): Promise<void> {
    await sql`
      insert into owed_responses values (${task.id}, ${task.decisionId}, 0, now())
      on conflict (task_id) do update
      set decision_id = excluded.decision_id, attempts = 0, due_at = now()`.execute(this.db);
    this.store
      .until(task, ({ status }) => !isUnderWay(status.state), WATCH_MS, { isStale: true })
      .then(() => this.wake(task.id))
      .catch(() => {});
  }

  private async send({ task_id: taskId, decision_id, attempts }: Owed): Promise<Outcome> {
    try {
      const task = await this.store.load(taskId);
      if (task?.decisionId === decision_id) await this.respond(task);
      return 'done';
    } catch (err) {
      if (err instanceof Stopped) return 'done';
      if (hasCode(err, 'unavailable')) throw err;
      this.logger.warn(
        { taskId, attempts: attempts + 1, err },
        'A DIDComm response was not taken.',
      );
      return err instanceof Ended ? 'done' : { failure: messageOf(err) };
    }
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
