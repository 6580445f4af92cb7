export const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'] as const;

interface TimeWindow {
  days: string[];
  start_hour: number;
  end_hour: number;
  timezone: string;
}

const clocks = new Map<string, Intl.DateTimeFormat>();

/** Throws for a zone that is not known. */
export function clockOf(timeZone: string): Intl.DateTimeFormat {
  const key = timeZone.toLowerCase();
  const clock =
    clocks.get(key) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      weekday: 'short',
      hour: 'numeric',
      hourCycle: 'h23',
    });
  clocks.set(key, clock);
  return clock;
}

/** The end is exclusive. A window that runs past midnight belongs to the day on which it opens. */
export function isWithin(window: TimeWindow, time: string): boolean {
  const { days, start_hour: start, end_hour: end } = window;
  const parts = clockOf(window.timezone).formatToParts(new Date(time));
  const [weekday, hour] = ['weekday', 'hour'].map(
    (type) => parts.find((part) => part.type === type)?.value,
  );
  const today = WEEKDAYS.findIndex((day) => day === weekday);
  const opensOn = (index: number): boolean => days.includes(WEEKDAYS.at(index) ?? '');
  if (Number(hour) >= start) return opensOn(today) && (end < start || Number(hour) < end);
  return end < start && Number(hour) < end && opensOn(today - 1);
}
