import type { DataOf, Entry, EventType, History } from './history.ts';

/** Thrown by a step that finds something left for the operator to do. */
export class ByHand extends Error {}

export interface Step {
  /** Of the steps about one thing, only the last is taken. */
  about: string;
  /** Left out by an event that undid the earlier ones, such as a resumption. */
  action?: { what: string; run(): Promise<unknown> };
}

/** How a lost event of one type is repeated. It gives nothing if this one narrowed nothing. */
export type Rule<Type extends EventType> = (
  data: DataOf<Type>,
  history: History,
  entry: Entry,
) => Step | undefined;

export type Rules<Types extends EventType> = { [Type in Types]: Rule<Type> };

export const repeat = (about: string, what: string, run: () => Promise<unknown>): Step => ({
  about,
  action: { what, run },
});

export const undo = (about: string): Step => ({ about });

/** `check` throws if the gateway does not have the thing, which then needs nothing. */
export function byHand(
  about: string,
  what: string,
  how: string,
  check?: () => Promise<unknown>,
): Step {
  return repeat(about, what, async () => {
    await check?.();
    throw new ByHand(how);
  });
}

/** For an event that only grants, or only reports. What it granted is lost, which is safe. */
export const narrowsNothing = (): undefined => undefined;

/** Seconds from now until a time, or none if it has passed. */
export const secondsUntil = (time: string | undefined): number =>
  time === undefined ? 0 : Math.max(0, Math.floor((Date.parse(time) - Date.now()) / 1000));
