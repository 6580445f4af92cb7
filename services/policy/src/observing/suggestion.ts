import type { Group, Suggestion } from '@handfast/contracts';
import { Document, type YAMLSeq } from 'yaml';

/** `team` is how many agents its owner has, or null if that is not for the asker to know. */
export interface Member {
  name: string;
  owner: string;
  team: number | null;
}

/** Observed calls between two agents that nothing covers yet. */
export interface Traffic {
  caller: Member;
  callee: Member;
  calls: number;
}

export interface Existing {
  name: string;
  agents: string;
  peers: string;
}

const MAX_NAMES = 1_000;
const MAX_NAME_LENGTH = 63;

function groupOf(members: Member[]): Group {
  const { owner, team } = members[0] as Member;
  const names = [...new Set(members.map(({ name }) => name))].sort();
  return names.length < (team ?? Infinity) && names.length <= MAX_NAMES
    ? { owner, names }
    : { owner };
}

/** It is new, and comes after the two owners' other agreements, so it takes the place of none. */
function nameFor(agents: string, peers: string, existing: Existing[]): string {
  const theirs = existing.filter((one) => one.agents === agents && one.peers === peers);
  const last =
    theirs
      .map(({ name }) => name)
      .sort()
      .at(-1) ?? '';
  const plain = `${peers}-calls-${agents}`.replaceAll('.', '-');
  const stem = [plain, `${last}-more`, `${'z'.repeat(last.search(/[^z]|$/) + 1)}-${plain}`]
    .map((one) => one.slice(0, MAX_NAME_LENGTH - 4))
    .find((one) => one > last);
  for (let count = 1; ; count += 1) {
    const name = `${stem ?? plain.slice(0, MAX_NAME_LENGTH - 4)}${count === 1 ? '' : `-${count}`}`;
    if (existing.every((one) => one.name !== name)) return name;
  }
}

/** One entry for each two teams, which is the fewest: a group cannot have two owners. */
export function entriesFor(traffic: Traffic[], existing: Existing[]): Suggestion['agreements'] {
  const between = new Map<string, Traffic[]>();
  for (const one of traffic) {
    const key = `${one.caller.owner} ${one.callee.owner}`;
    if (!between.has(key)) between.set(key, []);
    between.get(key)?.push(one);
  }
  const taken = [...existing];
  return [...between.keys()].sort().map((key) => {
    const pairs = between.get(key) ?? [];
    const agents = groupOf(pairs.map(({ callee }) => callee));
    const peers = groupOf(pairs.map(({ caller }) => caller));
    const name = nameFor(agents.owner, peers.owner, taken);
    taken.push({ name, agents: agents.owner, peers: peers.owner });
    return { name, agents, peers, calls: pairs.reduce((sum, { calls }) => sum + calls, 0) };
  });
}

const counted = (calls: number): string => `${calls} call${calls === 1 ? '' : 's'}`;

/** A caller chooses its user agent, which must not end a comment or drive a terminal. */
const quoted = (text: string): string => JSON.stringify(text.replace(/[^ -~]/g, '?'));

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [` ${heading}`, ...lines.map((line) => `   ${line}`)] : [];
}

export function yamlOf({
  agreements,
  uncovered,
  unidentified,
  unread,
  archivedThrough,
}: Omit<Suggestion, 'yaml'>): string {
  const document = new Document({ version: 1, agreements: [] });
  const entries = document.get('agreements') as YAMLSeq;
  for (const { name, agents, peers, calls } of agreements) {
    const entry = document.createNode({
      name,
      agents: document.createNode(agents, { flow: true }),
      peers: document.createNode(peers, { flow: true }),
    });
    entry.commentBefore = ` ${counted(calls)}`;
    entries.add(entry);
  }
  const sources = unidentified.map(({ source, calls, agents, lastAt, userAgents }) =>
    [
      `${source ?? '(erased)'}: ${counted(calls)} to ${agents.join(', ')}, last at ${lastAt}`,
      ...userAgents.map(quoted),
    ].join(', '),
  );
  if (unread > 0) sources.push(`and ${counted(unread)} before those, whose sources were not read`);
  const comments = [
    ...section(
      'No agreement can cover these:',
      uncovered.map(({ caller, callee, why }) => `${caller} calls ${callee}. ${why}`),
    ),
    ...section('These have no identity yet, and will be refused once observing ends:', sources),
  ];
  if (archivedThrough)
    comments.push(` Calls up to ${archivedThrough} have been archived, so callers may be missing.`);
  document.comment = comments.join('\n') || null;
  return document.toString();
}
