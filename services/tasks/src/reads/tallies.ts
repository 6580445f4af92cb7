import type { Client } from '@handfast/contracts';
import { Tally } from './tally.ts';

/** A caller chooses its user agent, and may have many addresses, so neither can be without limit. */
export const MAX_TALLIES = { whole: 16, byAddress: 256 };

/** One reader's open tallies, one for each client. A crowd is told apart less finely. */
export class Tallies extends Map<string, { client: Client | undefined; tally: Tally }> {
  of(whole: Client | undefined, now: number): Tally {
    const choices = [
      [whole, MAX_TALLIES.whole],
      [
        whole && { address: whole.address, unnamedProxy: whole.unnamedProxy },
        MAX_TALLIES.byAddress,
      ],
    ] as const;
    const [client] =
      choices.find(([kept, max]) => this.size < max || this.has(JSON.stringify(kept ?? null))) ??
      [];
    const key = JSON.stringify(client ?? null);
    const open = this.get(key) ?? { client, tally: new Tally(now) };
    this.set(key, open);
    return open.tally;
  }
}
