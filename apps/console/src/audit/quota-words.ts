import type { Quota } from '@handfast/contracts';
import { countOf, numberOf } from '../ui/words.ts';

const UNITS = [
  [86_400, 'day'],
  [3_600, 'hour'],
  [60, 'minute'],
] as const;

export const dollarsOf = (cents: number): string =>
  (cents / 100).toLocaleString('en', { style: 'currency', currency: 'USD' });

/** As in "2 of 2 calls in 1 hour". */
export function usageOf({ meter, used, max, seconds, per }: Quota): string {
  const [size, unit] = UNITS.find(([length]) => seconds % length === 0) ?? [1, 'second'];
  const [format, noun] = meter === 'cents' ? [dollarsOf, ''] : [numberOf, ` ${meter}`];
  const amount = max === undefined ? format(used) : `${format(used)} of ${format(max)}`;
  return `${amount}${noun} in ${countOf(seconds / size, unit)}${per ? ', over its agreement' : ''}`;
}
