import { type Dialect, encodeUpdate, endsStream, type Update, withTaskIds } from '@handfast/a2a';
import type { Bus } from '@handfast/bus';
import { ReadUpdates, type Refusal, UPDATE_BYTES } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { explainError, type Logger } from '@handfast/service';
import { a2aErrorOf } from '../a2a-errors.ts';
import type { Position } from '../answer.ts';
import { refusalErrorOf } from '../refusals.ts';
import type { EventStream } from './event-stream.ts';

const isLast = (update: Update): boolean =>
  'statusUpdate' in update && endsStream(update.statusUpdate.status.state);

/**
 * One caller's stream of a task. It asks for the next page of updates only when the caller has
 * taken the last, so a slow reader's backlog stays in Postgres.
 */
export class TaskStream {
  /** Whether the task may have events past `position` that no notice has told of. */
  private isStale = true;
  /** The version in the latest notice. */
  private noticed = 0;
  private isReading = false;
  /** The next page is expected to be like the last. */
  private pageLength = 0;

  constructor(
    readonly events: EventStream,
    readonly position: Position,
    private readonly dialect: Dialect,
    private readonly bus: Bus,
    private readonly logger: Logger,
  ) {
    events.response.on('drain', () => void this.catchUp());
  }

  wake(version?: number): void {
    if (version === undefined) this.isStale = true;
    else this.noticed = Math.max(this.noticed, version);
    void this.catchUp();
  }

  refuse(refusal: Refusal): void {
    this.events.fail(refusalErrorOf(refusal, this.position.pairUrl));
  }

  async catchUp(): Promise<void> {
    if (this.isReading) return;
    this.isReading = true;
    try {
      while (this.hasNews && this.events.isOpen && !this.events.isBehind) {
        await this.events.visit.takeTurn(this.pageLength * UPDATE_BYTES);
        if (this.events.isOpen) await this.read();
        this.events.visit.endTurn();
      }
    } catch (error) {
      // A stream outlasts an outage: the next tick tries again.
      this.isStale = true;
      if (!hasCode(error, 'unavailable'))
        this.events.fail(a2aErrorOf(explainError(error, this.logger)));
    } finally {
      this.events.visit.endTurn();
      this.isReading = false;
    }
  }

  private get hasNews(): boolean {
    return this.isStale || this.noticed > this.position.version;
  }

  private async read(): Promise<void> {
    const { access, taskId, contextId, version: after } = this.position;
    const through = this.isStale ? undefined : this.noticed;
    // A restore can take away what a notice told of, so each is followed only once.
    [this.isStale, this.noticed] = [false, 0];
    const page = await this.bus.call(ReadUpdates, { access, taskId, after, through });
    if ('refusal' in page) return this.refuse(page.refusal);
    this.position.version = page.version;
    this.pageLength = page.updates.length;
    this.isStale ||= page.more;
    const last = page.updates.findIndex(isLast);
    const updates = last < 0 ? page.updates : page.updates.slice(0, last + 1);
    this.events.send(
      updates.map((update) => encodeUpdate(withTaskIds(update, taskId, contextId), this.dialect)),
    );
    if (last >= 0 || page.closes) this.events.end();
  }
}
