import { Bus } from '@handfast/bus';
import {
  type ApprovalOutcome,
  MAX_PAGE_SIZE,
  TrackApprovals,
  type Turn,
} from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { Background, type Progress } from '@handfast/service';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Deliveries } from '../delivery/deliveries.ts';
import type { Tables } from '../migrations.ts';
import type { Ending, Opening, Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';

const SWEEP_EVERY_MS = 500;

const HELD =
  "The call waits for the approval of the agent's owner. Follow this task; do not send it again.";

const ENDINGS: Record<Exclude<ApprovalOutcome, 'approved'>, Omit<Ending, 'state'>> = {
  refused: {
    reason: 'approval_refused',
    text: "The agent's owner refused the call (approval_refused).",
  },
  expired: {
    reason: 'approval_expired',
    text: "The agent's owner gave no answer within HANDFAST_APPROVAL_TIMEOUT (approval_expired).",
  },
  withdrawn: {
    reason: 'approval_withdrawn',
    text: 'The request for approval was withdrawn (approval_withdrawn).',
  },
};

/** Keeps the turns that await an owner's approval, and acts on policy's record of the answer. */
@Injectable()
export class HeldTurns implements OnApplicationBootstrap {
  /** By the id of the decision, which is also that of the approval. */
  private readonly held = new Map<string, Pick<Task, 'id' | 'version'>>();

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
    private readonly deliveries: Deliveries,
    private readonly bus: Bus,
    private readonly background: Background,
  ) {}

  onApplicationBootstrap(): void {
    this.background.repeat('follow approvals', { everyMs: SWEEP_EVERY_MS }, () => this.sweep());
  }

  async hold(waiting: Task | null, opening: Opening, turn: Turn): Promise<Task> {
    const command = { type: 'Queue', opening, turn, waitsFor: 'approval', text: HELD } as const;
    return this.note(await this.store.change(opening.id, waiting, command));
  }

  private note(task: Task): Task {
    this.held.set(task.decisionId, { id: task.id, version: task.version });
    return task;
  }

  private async sweep(): Promise<Progress> {
    const keyOf = ({ id, version }: Pick<Task, 'id' | 'version'>): string => `${id} ${version}`;
    // Taken before the query, so that a turn held meanwhile is not mistaken for one that has ended.
    const known = new Map([...this.held].map(([decisionId, task]) => [keyOf(task), decisionId]));
    const rows = await this.db
      .selectFrom('tasks')
      .select(['id', 'version'])
      .where('waits_for', '=', 'approval')
      .execute();
    const unknown = rows.filter((row) => !known.delete(keyOf(row)));
    const moved = new Set(known.values());
    for (const task of await Promise.all(unknown.map(({ id }) => this.store.load(id))))
      if (task?.waitsFor === 'approval') moved.delete(this.note(task).decisionId);

    const all = [...this.held.keys()];
    for (let from = 0; from < all.length; from += MAX_PAGE_SIZE) {
      const ids = all.slice(from, from + MAX_PAGE_SIZE);
      const ended = ids.filter((id) => moved.has(id));
      const awaited = ids.filter((id) => !moved.has(id));
      const { settled } = await this.bus.call(TrackApprovals, { awaited, ended });
      for (const id of ended) this.held.delete(id);
      await Promise.all(settled.map(({ id, outcome }) => this.act(id, outcome)));
    }
    return all.length === 0 && 'idle';
  }

  /** A delivery confirms the caller's access before it sends, however long the turn has waited. */
  private async act(decisionId: string, outcome: ApprovalOutcome): Promise<void> {
    const task = await this.store.load(this.held.get(decisionId)?.id ?? '');
    if (task?.waitsFor !== 'approval' || task.decisionId !== decisionId) return;
    try {
      if (outcome === 'approved') await this.deliveries.resume(task);
      else {
        const ending = { state: 'TASK_STATE_REJECTED', ...ENDINGS[outcome] } as const;
        await this.deliveries.end(task.id, task, { type: 'Cancel', ending });
      }
    } catch (error) {
      // Every replica sweeps, and another was first.
      if (!hasCode(error, 'task_not_waiting')) throw error;
    }
  }
}
