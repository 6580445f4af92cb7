import type { Quota } from '@handfast/contracts';
import { numberOf, spanOf } from '../ui/words.ts';

export const dollarsOf = (cents: number): string =>
  (cents / 100).toLocaleString('en', { style: 'currency', currency: 'USD' });

/** As in "2 of 2 calls in 1 hour". */
export function usageOf({ meter, used, max, seconds, per }: Quota): string {
  const [format, noun] = meter === 'cents' ? [dollarsOf, ''] : [numberOf, ` ${meter}`];
  const amount = max === undefined ? format(used) : `${format(used)} of ${format(max)}`;
  return `${amount}${noun} in ${spanOf(seconds)}${per ? ', over its agreement' : ''}`;
}
