import { parseDuration } from '@handfast/service/units';
import { InvalidArgumentError } from 'commander';

const DATE =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:(?:T|\s+)(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)\s*(.*))?$/;
const ZONE = /^(?:Z|UTC|[+-]\d\d:?\d\d)$/;
const LATEST = Date.UTC(10_000, 0) - 1;

function parseDate(text: string): number {
  const [, year, month = '', day = '', time = '00:00', zone = 'Z'] = DATE.exec(text) ?? [];
  if (year === undefined) {
    throw new InvalidArgumentError(
      'Give a duration with its unit, such as 30d or 12h, or a date as year-month-day, such as 2030-01-31.',
    );
  }
  if (!ZONE.test(zone)) {
    throw new InvalidArgumentError('A time needs its zone, such as 17:00Z or 17:00+01:00.');
  }
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const instant = Date.parse(`${date}T${time}${zone.replace('UTC', 'Z')}`);
  // Date reads 30 February as a day in March.
  if (Number.isNaN(instant) || new Date(date).getUTCDate() !== Number(day)) {
    throw new InvalidArgumentError('There is no such date or time.');
  }
  return instant;
}

/** The instant that a duration from now, or a date, names. A day with no time starts in UTC. */
export function parseExpiry(text: string, now: number): string {
  const duration = parseDuration(text);
  const instant = duration === undefined ? parseDate(text.trim().toUpperCase()) : now + duration;
  if (instant > LATEST) throw new InvalidArgumentError('That is after the year 9999.');
  return new Date(instant).toISOString();
}

/** The same for the past: a duration counts back from now. */
export function parseSince(text: string, now: number): string {
  const duration = parseDuration(text);
  if (duration === undefined) return parseExpiry(text, now);
  return new Date(Math.max(0, now - duration)).toISOString();
}

/** A duration, or 0. */
export function parseSeconds(text: string): number {
  const ms = text.trim() === '0' ? 0 : parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError('Give a duration such as 24h, or 0.');
  return Math.ceil(ms / 1000);
}
