import { Handles } from '@handfast/bus';
import { EraseReads, type ReadEvent, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { eraseContent, EventLog, newId } from '@handfast/event-log';
import { Background, ofUser, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import type { Settings } from '../settings.ts';
import { Erasures } from './erasures.ts';

type Scope = Omit<RequestOf<typeof EraseReads>, 'actor'>;
type Batch = ReplyOf<typeof EraseReads> & { through: number; isAnySpared: boolean };

const BATCH_SIZE = 1_000;
const SWEEP_EVERY_MS = 600_000;

/** Erases the clients of reads, when and as policy erases the inputs of decisions. */
@Controller()
export class ReadErasureController {
  /** Up to `clear` no read has a client left, so a sweep need not pass those tasks' content again. */
  private readonly swept = { clear: 0, after: 0 };

  constructor(
    @Inject(SETTINGS) { HANDFAST_INPUT_RETENTION: keepMs }: Settings,
    private readonly log: EventLog<ReadEvent>,
    private readonly erasures: Erasures,
    background: Background,
  ) {
    const everyMs = Math.max(100, Math.min(SWEEP_EVERY_MS, keepMs / 4));
    if (keepMs > 0) background.repeat('erase old reads', { everyMs }, () => this.sweep(keepMs));
  }

  @Handles(EraseReads)
  async erase(request: RequestOf<typeof EraseReads>): Promise<ReplyOf<typeof EraseReads>> {
    const { erased, next } = await this.eraseBatch(request, request.actor);
    return { erased, next };
  }

  private async sweep(keepMs: number): Promise<boolean> {
    const { swept } = this;
    const before = new Date(Date.now() - keepMs).toISOString();
    const batch = await this.eraseBatch({ before, after: swept.after }, null);
    if (swept.after === swept.clear && !batch.isAnySpared) swept.clear = batch.through;
    swept.after = batch.next ?? swept.clear;
    return batch.next !== null;
  }

  private async eraseBatch(scope: Scope, actor: string | null): Promise<Batch> {
    const { connectionId, before, after, positions, whose = {} } = scope;
    const old = (await this.log.erasable(after, BATCH_SIZE, positions)).filter(
      ({ time }) => !before || Date.parse(time) < Date.parse(before),
    );
    const inScope = old.filter(
      ({ type, data }) =>
        type === 'TasksRead' &&
        (connectionId ?? data.connectionId) === data.connectionId &&
        (whose.taskId === undefined || data.taskIds.includes(whose.taskId)),
    );
    const reads = await ofUser(this.log, inScope, whose.user);
    const erased = reads.length > 0 ? await this.remove(reads, actor) : 0;
    return {
      erased,
      next: old[BATCH_SIZE - 1]?.position ?? null,
      through: old.at(-1)?.position ?? after,
      isAnySpared: erased < reads.length,
    };
  }

  private remove(
    reads: { position: number; data: { connectionId: string } }[],
    actor: string | null,
  ): Promise<number> {
    return this.erasures.sparingHeld(actor, async (tx, held) => {
      const free = reads.filter(({ data }) => !held.connections.includes(data.connectionId));
      const gone = new Set((await eraseContent(tx, free)).map(({ position }) => position));
      const byConnection = new Map<string, number[]>();
      for (const { data, position } of free.filter((read) => gone.has(read.position))) {
        if (!byConnection.get(data.connectionId)?.push(position))
          byConnection.set(data.connectionId, [position]);
      }
      const events = [...byConnection].map(([connectionId, positions]): ReadEvent => ({
        type: 'ReadsErased',
        data: { connectionId, positions },
      }));
      await this.log.append(`erasure:${newId()}`, 0, events, { actor, tx });
      return gone.size;
    });
  }
}
