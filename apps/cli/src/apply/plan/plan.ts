import type { Located, Manifest } from '../manifest/manifest.ts';
import { outsideScope, type Problem, problemAt } from '../problems.ts';
import type { Scope } from '../scope.ts';
import type { State } from '../state.ts';
import { planAgent } from './agents.ts';
import { planAgreement } from './agreements.ts';
import { planChannel } from './channels.ts';
import { connectionNameOf, planConnection } from './connections.ts';
import { Directory } from './directory.ts';
import { planGrant } from './grants.ts';
import { planGuardrail } from './guardrails.ts';
import { withIdentities } from './identities.ts';
import type { Inventory } from './inventory.ts';
import { planIssuer } from './issuers.ts';
import { planPeer } from './peers.ts';
import { type Standing, standingIn } from './standing.ts';
import type { Kind, Planned, Step } from './step.ts';

export interface Unlisted {
  kind: Kind;
  name: string;
  id: string;
  /** Whether `--prune` would remove it. */
  prunable: boolean;
}

export interface Plan {
  scope: Scope;
  prunes: boolean;
  inventory: Inventory;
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
    ...repeatsAmong(manifest.issuers, ({ name }) => [`issuer ${name}`]),
    ...repeatsAmong(manifest.agents, ({ name, identities }) => [
      `agent ${name}`,
      ...identities.map(({ issuer, subject }) => `subject ${subject} of ${issuer}`),
    ]),
    ...repeatsAmong(manifest.agreements, ({ name }) => [`agreement ${name}`]),
    ...repeatsAmong(manifest.channels, ({ name }) => [`channel ${name}`]),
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

/** Under `--owner`, each entry is about one of that owner's agents. */
function trespassesIn(manifest: Manifest, state: State, directory: Directory): Problem[] {
  const { scope, issuers, guardrails, grants, connections, peers } = manifest;
  if (!scope.owner) return [];
  const isTheirs = (agent: string | null | undefined): boolean =>
    directory.hosted(agent ?? '')?.owner === scope.owner;
  const taken = new Set(
    state.guardrails.flatMap(({ name, agent, inForce }) =>
      inForce && !isTheirs(agent) ? name : [],
    ),
  );
  const places = [
    ...issuers.map((entry) => entry.at()),
    ...guardrails
      .filter(({ name, agent }) => isTheirs(agent) && taken.has(name))
      .map((entry) => entry.at('name')),
    ...[...guardrails, ...grants, ...connections, ...peers]
      // An agent that is nowhere is a problem of its own.
      .filter(({ agent }) => (!agent || directory.registered(agent)) && !isTheirs(agent))
      .map((entry) => entry.at('agent')),
  ];
  return places.map((place) => outsideScope(place, scope));
}

function withoutEntry(all: Standing[], steps: Step[]): Standing[] {
  const names = new Set(steps.map(({ kind, name }) => `${kind} ${name}`));
  const ids = new Set(steps.flatMap(({ covers = [] }) => covers));
  return all.filter(({ kind, name, id, lineage }) =>
    lineage ? !ids.has(id) : !names.has(`${kind} ${name}`),
  );
}

/** What an operator has stopped stays so. Were it pruned, its entry could bring it back. */
function removalOf({ kind, name, id, status, lineage }: Standing, { start }: Manifest): Step {
  const entry = { at: () => ({ ...start, field: `${kind} ${name}` }) };
  const step = { entry, kind, name, id, covers: lineage, isOrphan: true };
  if (status === 'active') return { ...step, action: 'remove' };
  return {
    ...step,
    action: 'held',
    note: `It has no entry, but is ${status}, and so is not pruned.`,
  };
}

/** Pure: what must be done for the gateway to hold what the manifest lists. */
export function planOf(manifest: Manifest, state: State, now: number): Plan {
  const {
    scope,
    intent: { prunes = false },
  } = manifest;
  const directory = new Directory(manifest, state);
  const planned: Planned[] = [
    ...manifest.issuers.map((entry) => planIssuer(entry, state, manifest)),
    ...manifest.agents.map((entry) => planAgent(entry, state, directory)),
    ...manifest.guardrails.map((entry) => planGuardrail(entry, state, directory)),
    ...manifest.grants.map((entry) => planGrant(entry, state, directory, now)),
    ...manifest.agreements.map((entry) => planAgreement(entry, state, directory, manifest, now)),
    ...manifest.connections.map((entry) => planConnection(entry, state, directory, now)),
    ...manifest.peers.map((entry) => planPeer(entry, state, directory, now)),
    ...manifest.channels.map((entry) => planChannel(entry, state, manifest)),
  ];
  const steps = planned.flatMap((one) => (Array.isArray(one) ? [] : one));
  const problems = planned.flatMap((one) => (Array.isArray(one) ? one : []));

  // An owner can write anything in their inventory, so it never reaches another's things.
  const inScope = standingIn(state, directory, now).filter(
    ({ owner }) => !scope.owner || owner === scope.owner,
  );
  const orphans = withoutEntry(inScope, steps).map((one) => ({
    ...one,
    prunable: state.inventory.hasMade(one),
  }));
  const removals = orphans
    .filter(({ prunable }) => prunes && prunable)
    .map((one) => removalOf(one, manifest));
  const whole = withIdentities([...steps, ...removals], manifest, state);
  return {
    scope,
    prunes,
    inventory: state.inventory,
    steps: whole.steps,
    problems: [
      ...repeatsIn(manifest, state, directory),
      ...trespassesIn(manifest, state, directory),
      ...whole.problems,
      ...problems,
    ],
    unlisted: orphans
      .filter(({ status, prunable }) => status === 'active' && !(prunes && prunable))
      .map(({ kind, name, id, prunable }) => ({ kind, name, id, prunable })),
  };
}
