import { Handles } from '@handfast/bus';
import { PollForTurns, type RequestOf } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import type { Assignment, PollAnswer } from '@handfast/contracts/runtime';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { validate as isUuid } from 'uuid';
import type { Tables } from '../migrations.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { Briefs } from '../runtimes/briefs.ts';
import { Contacts } from '../runtimes/contacts.ts';
import { Deliveries } from './deliveries.ts';
import { type Hosted, Runtimes } from '../runtimes/runtimes.ts';
import { Presence } from '../runtimes/workers/presence.ts';
import { type Handout, WorkerDriver } from '../runtimes/workers/worker-driver.ts';

/** Each may be as large as a request. */
const MAX_ASSIGNMENTS = 8;

const taskIdOf = (turn: string): string => turn.slice(0, turn.indexOf('/'));

const valuesOf = (results: PromiseSettledResult<Handout | undefined>[]): Handout[] =>
  results.flatMap((one) => (one.status === 'fulfilled' && one.value) || []);

/** They leave in one answer, so the first may have waited for the last longer than its allow lasts. */
async function stillPermitted(handouts: Handout[]): Promise<Assignment[]> {
  if (handouts.every(({ permit }) => permit.isLive()))
    return handouts.map(({ assignment }) => assignment);
  const renewals = handouts.map((handout) => handout.permit.renew().then(() => handout));
  return stillPermitted(valuesOf(await Promise.allSettled(renewals)));
}

@Controller()
export class PollsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
    private readonly runtimes: Runtimes,
    private readonly deliveries: Deliveries,
    private readonly briefs: Briefs,
    private readonly presence: Presence,
    private readonly contacts: Contacts,
  ) {}

  /**
   * Turns are handed over only as a poll arrives. One that has waited is answered empty, since by
   * then its worker may be gone or its key revoked.
   */
  @Handles(PollForTurns)
  async poll({ callee, capacity, holding }: RequestOf<typeof PollForTurns>): Promise<PollAnswer> {
    const hosted = await this.runtimes.of(callee);
    if (hosted?.runtime.kind !== 'worker') {
      const advice = 'To change that: handfast agent refresh AGENT --worker';
      throw new HandfastError('not_permitted', `${callee} is not run by workers. ${advice}`);
    }
    this.contacts.note(callee, null);
    this.presence.announce(callee, holding);
    const woken = this.presence.woken(callee);
    const [stop, waiting] = await Promise.all([
      this.over(callee, holding),
      this.waiting(callee, Math.min(capacity, MAX_ASSIGNMENTS)),
    ]);
    if (stop.length + waiting.length === 0) await woken;
    // What one turn has been handed must not be lost to another's failure.
    const taken = await Promise.allSettled(waiting.map((id) => this.take(id, hosted)));
    const assignments = await stillPermitted(valuesOf(taken));
    const failure = taken.find((one) => one.status === 'rejected');
    if (failure && assignments.length === 0) throw failure.reason;
    return { assignments, stop };
  }

  private async over(callee: string, turns: string[]): Promise<string[]> {
    const ids = turns.map(taskIdOf).filter((id) => isUuid(id));
    if (ids.length === 0) return turns;
    const rows = await this.db
      .selectFrom('tasks')
      .select('id')
      .where('id', 'in', ids)
      .where('callee', '=', callee)
      .where('worker', 'is not', null)
      .execute();
    const open = new Set(rows.map(({ id }) => id));
    return turns.filter((turn) => !open.has(taskIdOf(turn)));
  }

  private async waiting(callee: string, limit: number): Promise<string[]> {
    const rows = await this.db
      .selectFrom('tasks')
      .select('id')
      .where('waits_for', '=', 'runtime')
      .where('callee', '=', callee)
      .orderBy('updated_at')
      .limit(limit)
      .execute();
    return rows.map(({ id }) => id);
  }

  private async take(id: string, hosted: Hosted): Promise<Handout | undefined> {
    const task = await this.store.load(id);
    if (task?.waitsFor !== 'runtime') return undefined;
    return new Promise((hand, fail) => {
      const driver = new WorkerDriver(hosted, this.briefs, this.presence, hand);
      this.deliveries.resume(task, driver).catch((error: unknown) => {
        // Another worker was first.
        if (hasCode(error, 'task_not_waiting')) hand(undefined);
        else fail(error);
      });
    });
  }
}
