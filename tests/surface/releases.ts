import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { ROOT } from '../support/command.ts';
import { breachesOf, type Surface } from './surface.ts';

export const RELEASES = `${ROOT}/tests/surface/releases`;

/** Upstream ARP refuses this member, so only the card for a client that asks for A2A 1.0 has it. */
const GIVEN_UP = /^public GET \/snapshots\/\S+ as admin, gives:? securityRequirements\b/;

/** Not an error code: the list of 0.1.0 took this word from a table about Cedar. */
const NEVER_OFFERED = 'in is gone';

/** What any release offered in that part, and `current` does not. */
export function breachesSinceReleases(part: string, current: Surface): string[] {
  return readdirSync(RELEASES).flatMap((version) => {
    const released = parse(readFileSync(`${RELEASES}/${version}/${part}.yaml`, 'utf8'));
    assert.notDeepEqual(released, {});
    return breachesOf(released, current)
      .filter((breach) => !GIVEN_UP.test(breach) && breach !== NEVER_OFFERED)
      .map((breach) => `Since ${version}: ${breach}`);
  });
}
