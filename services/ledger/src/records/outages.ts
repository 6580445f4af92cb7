import { type LogName, LOGS } from '@handfast/contracts';
import { hasCode, invalidRequest } from '@handfast/errors';
import type { Follower } from '@handfast/event-log';
import type { Gaps } from './gaps.ts';

/** The services that one list has had to do without. Unless it is given `despite`, it needs all. */
export class Outages {
  private readonly down: Set<LogName>;
  private lag?: Awaited<ReturnType<Follower['lag']>>;

  constructor(
    private readonly follower: Follower,
    private readonly despite: LogName[] | undefined,
  ) {
    this.down = new Set(despite);
  }

  /** The lag is taken before the search, so that whatever it leaves out is there to be found. */
  async catchUp(): Promise<void> {
    try {
      await this.follower.catchUp();
    } catch (error) {
      this.bear(error);
      this.lag = await this.follower.lag();
      for (const log of this.lag.down) this.down.add(log);
    }
  }

  isDown(log: LogName): boolean {
    return this.down.has(log);
  }

  /** For a log that an earlier page left out. */
  doWithout(log: LogName): void {
    if (!this.despite)
      throw invalidRequest('The cursor is that of a partial list. Ask for one, or start again.');
    this.down.add(log);
  }

  /** A service that has hung is waited for only once. */
  async ask<Reply>(log: LogName, request: () => Promise<Reply>): Promise<Reply | undefined> {
    if (this.down.has(log)) return undefined;
    try {
      return await request();
    } catch (error) {
      this.bear(error);
      this.down.add(log);
      return undefined;
    }
  }

  async gaps(): Promise<Gaps | undefined> {
    const lag = this.lag ?? (this.down.size > 0 ? await this.follower.lag() : undefined);
    if (!lag) return undefined;
    const down = LOGS.filter((log) => this.down.has(log) || lag.down.includes(log));
    const behind = LOGS.filter((log) => down.includes(log) || lag.waiting.includes(log));
    return behind.length > 0 ? { down, behind } : undefined;
  }

  private bear(error: unknown): void {
    if (!this.despite || !hasCode(error, 'unavailable')) throw error;
  }
}
