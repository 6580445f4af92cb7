import { isObject } from '@handfast/a2a';

export const AMOUNT_KEYS = ['amount', 'quoted_price_usd'];
const MAX_DOLLARS = 1e12;

/** NaN unless it is an amount. A fraction of a cent counts as a whole one. */
function centsIn(holder: unknown): number {
  if (!isObject(holder)) return 0;
  const amounts = AMOUNT_KEYS.map((key) => {
    const amount = holder[key] ?? 0;
    const isAmount =
      typeof amount === 'number' || (typeof amount === 'string' && /^\d+(\.\d+)?$/.test(amount));
    const dollars = isAmount ? Number(amount) : NaN;
    // 1.1 * 100 is a little over 110 in binary.
    return dollars >= 0 && dollars <= MAX_DOLLARS
      ? Math.ceil(Number((dollars * 100).toPrecision(15)))
      : NaN;
  });
  return Math.max(...amounts);
}

/**
 * What a call spends: the amount that it claims or that its data parts give the agent, whichever
 * is more. Null if one of them is no amount of dollars.
 */
export function centsOf(claim: unknown, data: unknown[]): number | null {
  const sent = data.reduce<number>((sum, part) => sum + centsIn(part), 0);
  const cents = Math.max(sent, centsIn(isObject(claim) ? claim.context : undefined));
  return Number.isSafeInteger(cents) ? cents : null;
}
