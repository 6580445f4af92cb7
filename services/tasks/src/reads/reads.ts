import {
  type Access,
  actorOf,
  type Credentials,
  type ReadEvent,
  type ReadMethod,
} from '@handfast/contracts';
import { EventLog, newId } from '@handfast/event-log';
import { Background } from '@handfast/service';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Tally } from './tally.ts';

interface Reader {
  about: Access & { method: ReadMethod };
  actor: string | null;
}

/** Records who was shown which tasks. A read only adds to a tally, and waits for no commit. */
@Injectable()
export class Reads implements OnApplicationShutdown {
  private readonly open = new Map<string, Reader & { tally: Tally }>();
  /** Kept through an outage, until they are committed. */
  private readonly due = new Set<{ data: ReadEvent['data']; actor: string | null }>();
  private recording: Promise<void> | undefined;

  constructor(
    private readonly log: EventLog<ReadEvent>,
    background: Background,
  ) {
    background.repeat(
      'record reads',
      { everyMs: 500 },
      () => (this.recording = this.record(Date.now())),
    );
  }

  note(method: ReadMethod, { proof }: Credentials, access: Access, taskIds: string[]): void {
    const { connectionId, caller, callee } = access;
    const actor = actorOf(proof);
    const [key, now] = [`${connectionId} ${callee} ${method} ${actor}`, Date.now()];
    let reader = this.open.get(key);
    if (!reader) {
      reader = { about: { connectionId, caller, callee, method }, actor, tally: new Tally(now) };
      this.open.set(key, reader);
    }
    reader.tally.add(taskIds, now);
  }

  async onApplicationShutdown(): Promise<void> {
    // With the database away, the last reads are lost, as they are in a crash.
    await this.recording?.catch(() => {});
    await this.record(Infinity).catch(() => {});
  }

  private async record(now: number): Promise<void> {
    for (const [key, { about, actor, tally }] of this.open) {
      const report = tally.take(now);
      if (report) this.due.add({ data: { ...about, ...report }, actor });
      if (tally.isOver(now)) this.open.delete(key);
    }
    const commits = [...this.due].map(async (read) => {
      const { data, actor } = read;
      this.due.delete(read);
      try {
        await this.log.append(`reads:${newId()}`, 0, [{ type: 'TasksRead', data }], { actor });
      } catch (error) {
        this.due.add(read);
        throw error;
      }
    });
    await Promise.all(commits);
  }
}
