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
import { Tallies } from './tallies.ts';

type Read = Extract<ReadEvent, { type: 'TasksRead' }>;

interface Reader {
  about: Access & { method: ReadMethod };
  actor: string | null;
}

/** Records who was shown which tasks. A read only adds to a tally, and waits for no commit. */
@Injectable()
export class Reads implements OnApplicationShutdown {
  private readonly open = new Map<string, Reader & { tallies: Tallies }>();
  /** Kept through an outage, until they are committed. */
  private readonly due = new Set<{ event: Read; actor: string | null }>();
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

  note(
    method: ReadMethod,
    { proof, client }: Credentials,
    access: Access,
    taskIds: string[],
  ): void {
    const { connectionId, caller, callee, workload } = access;
    const actor = workload ?? actorOf(proof);
    const [key, now] = [`${connectionId} ${callee} ${method} ${actor}`, Date.now()];
    let reader = this.open.get(key);
    if (!reader) {
      reader = { about: { connectionId, caller, callee, method }, actor, tallies: new Tallies() };
      this.open.set(key, reader);
    }
    reader.tallies
      .of(workload ? { ...client, credential: workload } : client, now)
      .add(taskIds, now);
  }

  async onApplicationShutdown(): Promise<void> {
    // With the database away, the last reads are lost, as they are in a crash.
    await this.recording?.catch(() => {});
    await this.record(Infinity).catch(() => {});
  }

  private async record(now: number): Promise<void> {
    for (const [key, { about, actor, tallies }] of this.open) {
      for (const [its, { client, tally }] of tallies) {
        const report = tally.take(now);
        const content = client && { client };
        if (report)
          this.due.add({
            event: { type: 'TasksRead', data: { ...about, ...report }, content },
            actor,
          });
        if (tally.isOver(now)) tallies.delete(its);
      }
      if (tallies.size === 0) this.open.delete(key);
    }
    const commits = [...this.due].map(async (read) => {
      const { event, actor } = read;
      this.due.delete(read);
      try {
        await this.log.append(`reads:${newId()}`, 0, [event], { actor });
      } catch (error) {
        this.due.add(read);
        throw error;
      }
    });
    await Promise.all(commits);
  }
}
