import type { Turn } from '@handfast/contracts';
import type { Permit } from '@handfast/outbound';
import type { Assignment } from '@handfast/contracts/runtime';
import type { Task } from '../../tasks/task.ts';
import { type Briefs, turnIdOf } from '../briefs.ts';
import { type Driver, type Job, MAX_RESENDS } from '../../drivers/driver.ts';
import { Ended, FELL_SILENT } from '../../drivers/endings.ts';
import type { Hosted } from '../runtimes.ts';
import type { Presence } from './presence.ts';

const CHECK_EVERY_MS = 1_000;

export interface Handout {
  assignment: Assignment;
  permit: Permit;
}

/** Nothing can be sent to a worker, so a turn waits until one asks. */
export class WorkerDriver implements Driver {
  readonly idempotent: boolean;

  constructor(
    private readonly hosted: Hosted,
    private readonly briefs: Briefs,
    private readonly presence: Presence,
    /** Given when a worker is asking. It is called once, with nothing if the turn has ended. */
    private readonly hand?: (handout: Handout | undefined) => void,
  ) {
    this.idempotent = hosted.runtime.idempotent;
  }

  async send(job: Job, turn: Turn): Promise<void> {
    if (!this.hand) return this.queue(job);
    let handout: Handout | undefined;
    try {
      handout = await this.assign(job, turn);
    } finally {
      this.hand(handout);
    }
  }

  /** A turn is recorded as delivered before it is handed over. */
  async trace(): Promise<'unsent'> {
    return 'unsent';
  }

  async follow(job: Job): Promise<void> {
    const { callee } = job.task.access;
    let heard = Date.now();
    const stop = this.presence.onHeld(callee, turnIdOf(job.task), () => (heard = Date.now()));
    try {
      while (job.isOpen && Date.now() - heard <= this.presence.silenceMs)
        await job.rest(CHECK_EVERY_MS);
    } finally {
      stop();
    }
    if (!job.isOpen) return;
    if (!this.idempotent || job.task.claims > MAX_RESENDS) throw new Ended(FELL_SILENT);
    await this.queue(job);
  }

  /** The worker's next poll is told to stop. */
  async cancel({ access }: Task): Promise<void> {
    this.presence.wake(access.callee);
  }

  private async queue(job: Job): Promise<void> {
    await job.defer();
    this.presence.wake(job.task.access.callee);
  }

  private async assign(job: Job, turn: Turn): Promise<Handout | undefined> {
    const { briefs, hosted } = this;
    const [request, statement] = await job.throughOutages(() =>
      Promise.all([briefs.arpRequest(job.task, turn), briefs.statements.for(job.task, hosted)]),
    );
    await job.hear({ updates: [{ statusUpdate: { status: { state: 'TASK_STATE_WORKING' } } }] });
    const { permit } = job;
    await permit.renew();
    const assignment = { turn: turnIdOf(job.task), request, statement };
    return job.isOpen ? { assignment, permit } : undefined;
  }
}
