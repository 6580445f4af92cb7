import { ALLOW_LIFETIME_MS } from '@handfast/contracts';
import { LRUCache } from 'lru-cache';

/**
 * Answers that are believed for as long as an allow, counted from before they were asked for. So
 * whatever makes one untrue need only outwait the allows, and a busy caller asks once a second.
 */
export class Recent<Answer> {
  private readonly answers = new LRUCache<string, { answer: Answer; until: number }>({
    max: 50_000,
  });

  /** `isKept` must pass only what was verified, so that strangers cannot fill it. */
  async of(
    key: string,
    ask: () => Promise<Answer>,
    isKept: (answer: Answer) => boolean,
  ): Promise<Answer> {
    const now = performance.now();
    const known = this.answers.get(key);
    if (known && now < known.until) return known.answer;
    const answer = await ask();
    if (isKept(answer)) this.answers.set(key, { answer, until: now + ALLOW_LIFETIME_MS });
    return answer;
  }
}
