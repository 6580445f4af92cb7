import type { Group } from '@handfast/contracts';
import type { Manifest, WantedAgreement } from '../manifest/manifest.ts';
import { outsideScope, problemAt } from '../problems.ts';
import type { State } from '../state.ts';
import { draftFor, termsOf } from './connections.ts';
import { creationOf } from './creation.ts';
import type { Directory } from './directory.ts';
import { asSet, differences, type Planned, type Step } from './step.ts';

/** The terms are tried on these, which match nothing that exists. */
const SAMPLE = { subject: 'did:new:agent', audience: 'did:new:peer' };

const meaningOf = ({ owner, names, labels = {} }: Group): unknown => [owner, asSet(names), labels];

export function planAgreement(
  entry: WantedAgreement,
  state: State,
  directory: Directory,
  { scope, intent }: Manifest,
  now: number,
): Planned {
  const { name, agents, peers, expires: lifetimeSeconds } = entry;
  const current = state.agreements.find((one) => one.name === name);
  if (scope.owner && agents.owner !== scope.owner)
    return [outsideScope(entry.at('agents', 'owner'), scope)];
  if (scope.owner && current && current.agents.owner !== scope.owner)
    return [outsideScope(entry.at('name'), scope)];

  const draft = draftFor(entry, SAMPLE, state, now);
  if (Array.isArray(draft)) return draft;
  // As the gateway does, take terms that any of the callees can meet.
  const runtimes = directory.ownedBy(agents.owner).flatMap(({ runtime }) => runtime ?? []);
  const runtime = {
    enforcesActions: runtimes.length === 0 || runtimes.some((one) => one.enforcesActions),
    obligations: runtimes.flatMap(({ obligations }) => obligations),
  };
  const offer = { name, agents, peers, ...termsOf(entry), lifetimeSeconds };
  const work = { type: 'setAgreement', offer, draft, runtime } as const;
  const step = { entry, kind: 'agreement', name } as const;
  const problems = (['agents', 'peers'] as const).flatMap((group) => {
    const { owner } = entry[group];
    const message = `The owner ${owner} holds its own key, so its agents are in no group. Use \`handfast pair\`.`;
    return state.keyHolders.has(owner) ? problemAt(entry.at(group, 'owner'), message) : [];
  });
  const ifSignable = (planned: Step): Planned =>
    planned.work && problems.length > 0 ? problems : planned;
  if (!current) return ifSignable(creationOf(step, work, state, intent));

  const changes = differences({
    agents: [meaningOf(current.agents), meaningOf(agents)],
    peers: [meaningOf(current.peers), meaningOf(peers)],
    purpose: [current.purpose, offer.purpose],
    scopes: [current.scopes, offer.scopes],
    policy: [current.policy?.trim(), offer.policy?.trim()],
    obligations: [current.obligations, offer.obligations],
    expires: [current.lifetimeSeconds, lifetimeSeconds],
  });
  const id = `${current.version}`;
  return changes.length > 0
    ? ifSignable({ ...step, id, action: 'update', changes, work })
    : { ...step, id, action: 'unchanged' };
}
