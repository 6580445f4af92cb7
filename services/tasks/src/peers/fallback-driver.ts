import type { Turn } from '@handfast/contracts';
import type { Driver, Job } from '../delivery/driver.ts';
import type { Task } from '../tasks/task.ts';
import { UnknownMethod } from './peer-client.ts';

/**
 * Upstream ARP's cards say A2A 1.0, but its hosts speak RFC-0005's form alone. A peer that does not
 * know the method has done nothing, so the step is safe to try once more in that form.
 */
export class FallbackDriver implements Driver {
  readonly idempotent = false;

  constructor(
    private current: Driver,
    private readonly fallback: Driver,
  ) {}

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
    try {
      return await step(this.current);
    } catch (error) {
      if (!(error instanceof UnknownMethod) || this.current === this.fallback) throw error;
      this.current = this.fallback;
      return step(this.current);
    }
  }
}
