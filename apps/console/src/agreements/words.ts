import type { AgreementEffect, Group, Roster } from '@handfast/contracts';
import { countOf, numberOf } from '../ui/words.ts';

const NAMES_SHOWN = 4;

export const pathOf = (name: string): string => `/agreements/show/${name}`;

export function rosterText({ count, names }: Roster): string {
  if (names.length === 0) return count === 0 ? 'No agent' : countOf(count, 'agent');
  return (
    names.join(', ') + (count > names.length ? ` and ${numberOf(count - names.length)} more` : '')
  );
}

/** Which of a team's agents a group takes. */
export function narrowingOf({ names, labels = {} }: Group): string {
  const wanted = Object.entries(labels).map((label) => label.join('='));
  const named = names
    ? rosterText({ count: names.length, names: names.slice(0, NAMES_SHOWN) })
    : 'All agents';
  return wanted.length > 0 ? `${named} with ${wanted.join(', ')}` : named;
}

/** What becomes of some pairs of agents, when the agreement `name` is changed. */
export function fateOf({ from, to }: AgreementEffect['pairs'][number], name: string): string {
  if (from === null) return 'Would gain access';
  if (to === null) return 'Would lose access';
  if (from === to)
    return to === name
      ? 'Would stay, on these terms'
      : `Would stay under ${to}, which is first by name`;
  return to === name ? `Would move here from ${from}` : `Would pass to ${to}, and its terms`;
}
