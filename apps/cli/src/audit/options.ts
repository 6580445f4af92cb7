import { Option } from 'commander';
import { parseSince } from '../pairing/expiry.ts';

export interface RangeOptions {
  from?: string;
  until?: string;
}

/** An option that takes a date, or a duration that counts back from now. */
export function timeOption(flag: string, description: string): Option {
  return new Option(
    `${flag} <time>`,
    `${description}: a date, or a duration ago such as 7d`,
  ).argParser((text) => parseSince(text, Date.now()));
}

export const fromOption = (): Option => timeOption('--from', 'from this time on');
export const untilOption = (): Option => timeOption('--until', 'before this time');

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
