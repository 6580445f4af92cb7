import type { Bus } from '@handfast/bus';
import { type LogName, noticeSubjectOf, seekLogOf } from '@handfast/contracts';
import { LRUCache } from 'lru-cache';

/** How long a change may be missed, if the notice of it is lost. */
const TRUSTED_MS = 5_000;
/** An answer may also rest on the other service's settings, of which its log says nothing. */
const LONGEST_MS = 60_000;

/**
 * Keeps another service's answers until its log moves. One look at the log's head vouches for them
 * all, where a short lifetime would have each of a thousand agents looked up again and again.
 */
export class LogCache<Answer> {
  private readonly kept: LRUCache<string, { answer: Promise<Answer>; askedAt: number }>;
  private head: string | undefined;
  private lookedAt = -Infinity;
  private vouchedAt = -Infinity;

  constructor(
    private readonly bus: Bus,
    private readonly log: LogName,
    max: number,
  ) {
    this.kept = new LRUCache({ max });
    bus.onNotice(noticeSubjectOf(log), () => this.kept.clear());
  }

  /** A failure is not kept. */
  get(key: string, ask: () => Promise<Answer>): Promise<Answer> {
    const now = performance.now();
    // No call waits for a look. If it fails, answers grow old and are asked for again.
    if (now - this.lookedAt >= TRUSTED_MS / 2) this.look(now).catch(() => {});
    const { answer: known, askedAt = -Infinity } = this.kept.get(key) ?? {};
    const isTrusted = now - Math.max(askedAt, this.vouchedAt) < TRUSTED_MS;
    if (known && isTrusted && now - askedAt < LONGEST_MS) return known;

    const answer = ask();
    answer.catch(() => this.kept.delete(key));
    this.kept.set(key, { answer, askedAt: now });
    return answer;
  }

  /** Says that an answer is a stand-in, for which the log's head cannot vouch. */
  doubt(): void {
    this.head = undefined;
  }

  private async look(now: number): Promise<void> {
    this.lookedAt = now;
    const head = JSON.stringify(await this.bus.call(seekLogOf(this.log), {}));
    if (head !== this.head) this.kept.clear();
    [this.head, this.vouchedAt] = [head, now];
  }
}
