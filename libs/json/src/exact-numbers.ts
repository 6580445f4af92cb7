// A number that a double would change is carried as `{"\u0000number": "DIGITS"}`, which is plain
// JSON to the bus, the logs and canonical JSON. No request may hold a NUL, and where a reply has a
// member of that name, `parseExact` sets it apart with one more NUL.

const KEY = '\0number';
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const IS_NUMBER = new RegExp(`^${NUMBER}$`);
// No string holds either pattern, since a quote inside a string follows a backslash.
const CARRIED = new RegExp(String.raw`\{\s*"\\u0000number": ?"(${NUMBER})"\s*\}`, 'g');
const SET_APART = /(?<=[{, ]")\\u0000(?=(?:\\u0000)+number":)/g;

export const isJsonNumber = (text: string): boolean => IS_NUMBER.test(text);

/** A JSON number, digit for digit. Past the bus it is a plain object, so ask `digitsOf`. */
export class ExactNumber {
  constructor(digits: string) {
    if (!isJsonNumber(digits)) throw new TypeError('Expected a number as JSON writes it.');
    (this as Record<string, unknown>)[KEY] = digits;
  }

  toString(): string {
    return digitsOf(this) as string;
  }
}

/** Gives nothing unless the value is an `ExactNumber`, or the JSON of one. */
export function digitsOf(value: unknown): string | undefined {
  const digits = typeof value === 'object' && (value as Record<string, unknown> | null)?.[KEY];
  return typeof digits === 'string' ? digits : undefined;
}

/** `JSON.stringify` for what leaves the gateway: an exact number is written as its digits. */
export function stringifyJson(
  value: unknown,
  indent?: number,
  replacer?: (key: string, member: unknown) => unknown,
): string {
  const text = JSON.stringify(value, replacer, indent);
  // As with `JSON.stringify`, undefined has no text.
  return text?.includes('\\u0000') ? text.replace(CARRIED, '$1').replace(SET_APART, '') : text;
}

/** A number's size as 0.`figures` times ten to the `power`. Zero has no figures. */
export function scientific(digits: string): { figures: string; power: number } {
  const [mantissa = '', exponent = 0] = digits.replace(/^-/, '').split(/e/i);
  const [whole = '', fraction = ''] = mantissa.split('.');
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start < 0) return { figures: '', power: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end -= 1;
  return { figures: all.slice(start, end), power: whole.length - start + Number(exponent) };
}

export const isInteger = (digits: string): boolean => /^-?\d+$/.test(digits);

/** An integer must be a safe one. Any other number may change its spelling, as 1.50 does to 1.5. */
export function survivesDouble(digits: string): boolean {
  const double = Number(digits);
  if (isInteger(digits)) return Number.isSafeInteger(double);
  if (`${double}` === digits) return true;
  if (!Number.isFinite(double)) return false;
  const [sent, kept] = [scientific(digits), scientific(`${double}`)];
  return sent.figures === kept.figures && sent.power === kept.power;
}

/** The next quote that an even number of backslashes precedes. */
export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text[before] === '\\') before -= 1;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

/** What a number that a double would change has: 16 figures, or an exponent near a double's limits. */
const MAY_CHANGE = /\d(?:[\d.]{15}|[eE][+-]?\d{3})/;
const REST_OF_NUMBER = /[\d.eE+-]*/y;
const BEFORE_COLON = /\s*:/y;

function isLookalike(text: string, start: number, end: number): boolean {
  BEFORE_COLON.lastIndex = end;
  if (!text.startsWith('"\\u0000', start) || !BEFORE_COLON.test(text)) return false;
  const name = JSON.parse(text.slice(start, end)) as string;
  return name.endsWith(KEY) && name === KEY.padStart(name.length, '\0');
}

/** The same text, if it needs no change. What was not JSON does not become JSON. */
function withNumbersCarried(text: string): string {
  let [carried, copied] = ['', 0];
  for (let start = 0, end = 1; start < text.length; start = end, end += 1) {
    const first = text[start] as string;
    let replacement: string | undefined;
    if (first === '"') {
      end = endOfString(text, start) + 1;
      if (text[start + 1] === '\\' && isLookalike(text, start, end))
        replacement = `"\\u0000${text.slice(start + 1, end)}`;
    } else if (first === '-' || (first >= '0' && first <= '9')) {
      REST_OF_NUMBER.lastIndex = end;
      REST_OF_NUMBER.test(text);
      end = REST_OF_NUMBER.lastIndex;
      const digits = text.slice(start, end);
      if (MAY_CHANGE.test(digits) && isJsonNumber(digits) && !survivesDouble(digits))
        replacement = `{"\\u0000number":"${digits}"}`;
    }
    if (replacement === undefined) continue;
    carried += text.slice(copied, start) + replacement;
    copied = end;
  }
  return carried + text.slice(copied);
}

/** Changes `value` in place. It needs no recursion, so any depth will do. */
function revived(value: unknown, revive: (digits: string) => unknown): unknown {
  const root = { value };
  const holders: Record<string, unknown>[] = [root];
  for (const holder of holders) {
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const member = holder[key];
      const digits = digitsOf(member);
      if (digits !== undefined) holder[key] = revive(digits);
      else if (member && typeof member === 'object') holders.push(member as typeof holder);
    }
  }
  return root.value;
}

/** For the admin API's answers, in which a limit of 1e20 is a double that was written out in full. */
export function doubleOrExact(digits: string): number | ExactNumber {
  return `${Number(digits)}` === digits ? Number(digits) : new ExactNumber(digits);
}

/** `JSON.parse`, except that `revive` is given each number that a double would change. */
export function parseExact(
  text: string,
  revive: (digits: string) => unknown = (digits) => new ExactNumber(digits),
): unknown {
  const carried = withNumbersCarried(text);
  return carried.length === text.length ? JSON.parse(text) : revived(JSON.parse(carried), revive);
}
