import type { Turn } from '@handfast/contracts';
import type { Task } from '../tasks/task.ts';
import type { Driver, Job } from './driver.ts';
import { Ended } from './endings.ts';

/** The agent does not know the method by the name that its card promised. */
export class UnknownMethod extends Ended {}

/** An agent that does not know a method has done nothing, so the step is safe to try once more in another form. */
export class FallbackDriver implements Driver {
  readonly idempotent: boolean;

  constructor(
    private current: Driver,
    private readonly fallback: Driver,
  ) {
    this.idempotent = current.idempotent;
  }

  send(job: Job, turn: Turn): Promise<void> {
    return this.attempt((driver) => driver.send(job, turn));
  }

  trace(job: Job, turn: Turn): ReturnType<Driver['trace']> {
    return this.attempt((driver) => driver.trace(job, turn));
  }

  follow(job: Job): Promise<void> {
    return this.attempt((driver) => driver.follow(job));
  }

  cancel(task: Task): Promise<void> {
    return this.attempt((driver) => driver.cancel(task));
  }

  private async attempt<Result>(step: (driver: Driver) => Promise<Result>): Promise<Result> {
    const tried = this.current;
    try {
      return await step(tried);
    } catch (error) {
      if (!(error instanceof UnknownMethod) || tried === this.fallback) throw error;
      this.current = this.fallback;
      return step(this.current);
    }
  }
}
