import type { Located, Manifest } from '../manifest/manifest.ts';
import { type Problem, problemAt } from '../problems.ts';
import type { State } from '../state.ts';
import { planAgent } from './agents.ts';
import { connectionNameOf, planConnection } from './connections.ts';
import { Directory } from './directory.ts';
import { expiryOf, grantNameOf, planGrant } from './grants.ts';
import { planGuardrail } from './guardrails.ts';
import { planPeer } from './peers.ts';
import type { Kind, Planned, Step } from './step.ts';

export interface Unlisted {
  kind: Kind;
  name: string;
  id: string;
}

export interface Plan {
  steps: Step[];
  problems: Problem[];
  /** What is in force, and no entry stands for. */
  unlisted: Unlisted[];
}

/** Two entries for one thing would undo each other on every run. */
function repeatsAmong<Entry extends Located>(
  entries: Entry[],
  subjectsOf: (entry: Entry) => string[],
): Problem[] {
  const firsts = new Map<string, Entry>();
  return entries.flatMap((entry) =>
    subjectsOf(entry).flatMap((subject) => {
      const first = firsts.get(subject) ?? entry;
      firsts.set(subject, first);
      if (first === entry) return [];
      const { file, line } = first.at();
      return problemAt(entry.at(), `The ${subject} has an entry already, at ${file}:${line}.`);
    }),
  );
}

function repeatsIn(manifest: Manifest, state: State, directory: Directory): Problem[] {
  const idOf = (agent: string): string =>
    directory.hosted(agent)?.name ?? directory.registered(agent)?.agentId ?? agent;
  return [
    ...repeatsAmong(manifest.agents, ({ name }) => [`agent ${name}`]),
    ...repeatsAmong(manifest.guardrails, ({ name }) => [`guardrail ${name}`]),
    ...repeatsAmong(manifest.grants, ({ agent, principal, actions }) =>
      actions.map((action) => `grant of ${action} to ${idOf(agent)} for ${principal}`),
    ),
    ...repeatsAmong(manifest.connections, ({ agent, peer }) => [
      `connection ${connectionNameOf(idOf(agent), idOf(peer))}`,
    ]),
    ...repeatsAmong(manifest.peers, (entry) => [
      `peer ${connectionNameOf(state.peers.get(entry)?.peer ?? entry.url, idOf(entry.agent))}`,
    ]),
  ];
}

function unlistedOf(steps: Step[], state: State, directory: Directory, now: number): Unlisted[] {
  const names = new Set(steps.map(({ kind, name }) => `${kind} ${name}`));
  const ids = new Set(steps.flatMap(({ id, retires = [] }) => [id, ...retires]));
  const named: Unlisted[] = [
    ...state.agents
      .filter(({ status }) => status === 'active')
      .map(({ name, did }) => ({ kind: 'agent' as const, name, id: did })),
    ...state.guardrails.map(({ name, version }) => ({
      kind: 'guardrail' as const,
      name,
      id: `${version}`,
    })),
  ];
  const issued: Unlisted[] = [
    ...state.grants
      .filter((grant) => grant.status === 'active' && !grant.derives_from && expiryOf(grant) > now)
      .map(({ subject, action_classes: actions, record_id: id }) => ({
        kind: 'grant' as const,
        name: grantNameOf(directory.nameOf(subject.agent), subject.principal, actions),
        id,
      })),
    ...state.connections
      .filter(({ kind, status }) => (kind === 'hosted' || kind === 'local') && status === 'active')
      .map(({ kind, subject, audience, connectionId: id }) => ({
        kind: kind === 'local' ? ('peer' as const) : ('connection' as const),
        name: connectionNameOf(directory.nameOf(subject), directory.nameOf(audience)),
        id,
      })),
  ];
  return [
    ...named.filter(({ kind, name }) => !names.has(`${kind} ${name}`)),
    ...issued.filter(({ id }) => !ids.has(id)),
  ];
}

/** Pure: what must be done for the gateway to hold what the manifest lists. */
export function planOf(manifest: Manifest, state: State, now: number): Plan {
  const directory = new Directory(manifest, state);
  const planned: Planned[] = [
    ...manifest.agents.map((entry) => planAgent(entry, state, directory)),
    ...manifest.guardrails.map((entry) => planGuardrail(entry, state, directory)),
    ...manifest.grants.map((entry) => planGrant(entry, state, directory, now)),
    ...manifest.connections.map((entry) => planConnection(entry, state, directory, now)),
    ...manifest.peers.map((entry) => planPeer(entry, state, directory, now)),
  ];
  const steps = planned.flatMap((one) => (Array.isArray(one) ? [] : one));
  const problems = planned.flatMap((one) => (Array.isArray(one) ? one : []));
  return {
    steps,
    problems: [...repeatsIn(manifest, state, directory), ...problems],
    unlisted: unlistedOf(steps, state, directory, now),
  };
}
