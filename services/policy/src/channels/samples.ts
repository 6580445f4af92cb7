import { HandfastError } from '@handfast/errors';

const LIMIT = 10;
const WINDOW_MS = 60_000;

/** Bounds the samples that are sent for one asker, whichever channels they make and remove. */
export class Samples {
  private recent: { asker: string; at: number }[] = [];

  /** `owners` are those of an asker who is no admin. */
  admit(owners: string[] | undefined, now: number): void {
    const asker = JSON.stringify(owners ?? null);
    this.recent = this.recent.filter(({ at }) => at > now - WINDOW_MS);
    const oldest = this.recent.filter((sample) => sample.asker === asker).at(-LIMIT);
    if (oldest) {
      const seconds = Math.ceil((oldest.at + WINDOW_MS - now) / 1_000);
      const message = `At most ${LIMIT} tests are sent in a minute. Try again in ${seconds} s.`;
      throw new HandfastError('too_many_tests', message, { fields: { limit: LIMIT } });
    }
    this.recent.push({ asker, at: now });
  }
}
