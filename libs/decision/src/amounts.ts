import { isObject } from '@handfast/a2a';
import { digitsOf, scientific, survivesDouble } from '@handfast/json';

export const AMOUNT_KEYS = ['amount', 'quoted_price_usd'];
const MAX_DOLLARS = 1e12;

function centsOfDouble(dollars: number): number {
  // 1.1 * 100 is a little over 110 in binary.
  return dollars >= 0 && dollars <= MAX_DOLLARS
    ? Math.ceil(Number((dollars * 100).toPrecision(15)))
    : NaN;
}

function centsOfDigits(digits: string): number {
  if (digits.startsWith('-') || Number(digits) > MAX_DOLLARS) return NaN;
  const { figures, power } = scientific(digits);
  const places = Math.max(power + 2, 0);
  const whole = Number(figures.slice(0, places).padEnd(places, '0'));
  return figures.length > places ? whole + 1 : whole;
}

/** NaN unless it is an amount. A fraction of a cent counts as a whole one. */
function centsOfAmount(amount: unknown): number {
  if (typeof amount === 'number') return centsOfDouble(amount);
  if (typeof amount === 'string' && /^\d+(\.\d+)?$/.test(amount))
    return survivesDouble(amount) ? centsOfDouble(Number(amount)) : centsOfDigits(amount);
  const digits = digitsOf(amount);
  return digits ? centsOfDigits(digits) : NaN;
}

function centsIn(holder: unknown): number {
  if (!isObject(holder)) return 0;
  return Math.max(...AMOUNT_KEYS.map((key) => centsOfAmount(holder[key] ?? 0)));
}

function nextDouble(double: number): number {
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, double);
  bits.setBigUint64(0, bits.getBigUint64(0) + 1n);
  return bits.getFloat64(0);
}

/**
 * The amount as a grant's limits are compared with it. They are doubles, so one that a double would
 * change is within just the same limits as the next double up.
 */
export function comparableAmount(amount: unknown): number | undefined {
  if (typeof amount === 'number') return Number.isFinite(amount) ? amount : undefined;
  const digits = digitsOf(amount);
  if (!digits || digits.startsWith('-')) return undefined;
  const nearest = Number(digits);
  if (nearest >= Number.MAX_VALUE) return Number.MAX_VALUE;
  const [sent, kept] = [scientific(digits), scientific(`${nearest}`)];
  const isAbove = sent.power === kept.power ? sent.figures > kept.figures : sent.power > kept.power;
  return isAbove || nearest === 0 ? nextDouble(nearest) : nearest;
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
