import { MINUTE_MS } from '../ui/words.ts';

/** What a `datetime-local` field or an address holds, as an instant. */
export function instantOf(text: string | undefined): string | undefined {
  const time = Date.parse(text ?? '');
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

/** The same, as a `datetime-local` field holds it. */
export function localOf(text: string | undefined): string {
  const date = new Date(text ?? '');
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS);
  return Number.isNaN(shifted.getTime()) ? '' : shifted.toISOString().slice(0, -':00.000Z'.length);
}
