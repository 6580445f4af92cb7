import { type ReactNode, useSyncExternalStore } from 'react';
import { relativeTimeOf } from './words.ts';

const TICK_MS = 15_000;

const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const PRECISE = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});

export const fullTimeOf = (at: string): string => FULL.format(new Date(at));

function subscribe(tick: () => void): () => void {
  const timer = setInterval(tick, TICK_MS);
  return () => clearInterval(timer);
}

/** The time, for what must be drawn again as it passes. */
export function useNow(): number {
  useSyncExternalStore(subscribe, () => Math.floor(Date.now() / TICK_MS));
  return Date.now();
}

interface Props {
  at: string;
  as?: 'relative' | 'precise' | 'both';
}

export function Time({ at, as = 'relative' }: Props): ReactNode {
  const [date, relative] = [new Date(at), relativeTimeOf(at, useNow())];
  if (Number.isNaN(date.getTime())) return at;
  return (
    <time dateTime={at} title={at}>
      {as === 'relative' && relative}
      {as === 'precise' && PRECISE.format(date)}
      {as === 'both' && `${FULL.format(date)} (${relative})`}
    </time>
  );
}
