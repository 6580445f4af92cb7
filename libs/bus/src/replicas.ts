// NATS gives a member of a queue group its share of the requests for as long as its connection is
// open, even if it hangs or its machine is lost. So replicas say that they are there, and callers
// choose among those that they have heard.
import { setTimeout as delay } from 'node:timers/promises';

export const ANNOUNCE_EVERY_MS = 1_000;
const ABSENT_AFTER_MS = 2_500;

/** An id goes into a subject, so nothing else is taken for one. */
const ANNOUNCEMENT = /^([0-9a-f-]{36}) (serving|leaving)$/;

export const serviceOf = (subject: string): string => subject.slice(0, subject.indexOf('.'));

export const presenceSubjectOf = (service: string): string => `${service}.v1.replica.presence`;

/** The subject on which one replica alone takes a contract's requests. */
export const subjectAt = (subject: string, replica: string): string => `${subject}.at.${replica}`;

/** The replicas of one service, as a caller has heard of them. */
export class Replicas {
  private readonly heardAt = new Map<string, number>();
  private readonly listeningSince = performance.now();
  private turn = 0;

  hear(announcement: string): void {
    const [, id, state] = ANNOUNCEMENT.exec(announcement) ?? [];
    if (!id) return;
    if (state === 'serving') this.heardAt.set(id, performance.now());
    else this.forget(id);
  }

  forget(id: string): void {
    this.heardAt.delete(id);
  }

  /** Each in turn. With none, it is left to NATS to find one. */
  next(): string | undefined {
    return this.present()[this.turn++ % this.heardAt.size];
  }

  /** Waits until each has had the time to be heard. */
  async all(): Promise<string[]> {
    await delay(Math.max(0, this.listeningSince + ABSENT_AFTER_MS - performance.now()));
    return this.present();
  }

  private present(): string[] {
    const since = performance.now() - ABSENT_AFTER_MS;
    for (const [id, at] of this.heardAt) if (at < since) this.forget(id);
    return [...this.heardAt.keys()];
  }
}
