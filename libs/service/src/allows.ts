import { setTimeout as delay } from 'node:timers/promises';
import { ALLOW_LIFETIME_MS } from '@handfast/contracts';

/** Covers a timer that fires early, and machines whose clocks run at slightly different rates. */
const MARGIN_MS = 20;

/** Once a change that stops calls is in force, outwaits every allow that was given before it. */
export function awaitLapseOfAllows(): Promise<void> {
  return delay(ALLOW_LIFETIME_MS + MARGIN_MS);
}
