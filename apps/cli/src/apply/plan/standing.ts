import { isTerminal } from '@handfast/arpa';
import type { State } from '../state.ts';
import { connectionNameOf, successorIn } from './connections.ts';
import type { Directory } from './directory.ts';
import { expiryOf, grantNameOf } from './grants.ts';
import type { Kind } from './step.ts';

/** Something on the gateway that has not ended, and that an entry could stand for. */
export interface Standing {
  kind: Kind;
  name: string;
  id: string;
  /** `active`, or else how an operator has stopped it. */
  status: string;
  /** Whose entry it would be. None if only an admin's. */
  owner: string | undefined;
  /** For a grant or connection: its id, and those of all that it has followed. */
  lineage?: string[];
}

function lineageOf(id: string, earlier: Map<string, string[]>): string[] {
  const lineage = new Set([id]);
  for (const one of lineage) for (const before of earlier.get(one) ?? []) lineage.add(before);
  return [...lineage];
}

export function standingIn(state: State, directory: Directory, now: number): Standing[] {
  const ownerOf = (agent: string | null): string | undefined =>
    directory.hosted(agent ?? '')?.owner;
  const earlier = new Map(state.grants.map((one) => [one.record_id, one.supersedes ?? []]));
  for (const { connectionId, replaces, reason } of state.connections) {
    const successor = successorIn(reason);
    if (replaces) earlier.set(connectionId, [replaces]);
    if (successor) earlier.set(successor, [connectionId]);
  }
  return [
    ...state.issuers.map(({ name }) => ({
      kind: 'issuer' as const,
      name,
      id: name,
      status: 'active',
      owner: undefined,
    })),
    ...state.agreements.map(({ name, version, agents }) => ({
      kind: 'agreement' as const,
      name,
      id: `${version}`,
      status: 'active',
      owner: agents.owner,
    })),
    ...state.channels.map(({ name, owner }) => ({
      kind: 'channel' as const,
      name,
      id: name,
      status: 'active',
      owner: owner ?? undefined,
    })),
    ...state.agents
      .filter(({ status, pruned }) => !pruned && !isTerminal(status))
      .map(({ name, did, status, owner }) => ({
        kind: 'agent' as const,
        name,
        id: did,
        status,
        owner: owner.name,
      })),
    ...state.guardrails
      .filter(({ inForce }) => inForce)
      .map(({ name, version, agent }) => ({
        kind: 'guardrail' as const,
        name,
        id: `${version}`,
        status: 'active',
        owner: ownerOf(agent),
      })),
    ...state.grants
      .filter((grant) => grant.status !== 'revoked' && !grant.derives_from && expiryOf(grant) > now)
      .map(({ subject, action_classes: actions, record_id: id, status }) => ({
        kind: 'grant' as const,
        name: grantNameOf(directory.nameOf(subject.agent), subject.principal, actions),
        id,
        status,
        owner: ownerOf(subject.agent),
        lineage: lineageOf(id, earlier),
      })),
    ...state.connections
      .filter(
        ({ kind, status }) => kind !== 'remote' && (status === 'active' || status === 'suspended'),
      )
      .map((connection) => {
        const { kind, subject, audience, connectionId: id, status } = connection;
        return {
          kind: kind === 'local' ? ('peer' as const) : ('connection' as const),
          name: connectionNameOf(directory.nameOf(subject), directory.nameOf(audience)),
          id,
          status,
          owner: ownerOf(kind === 'local' ? audience : subject),
          lineage: lineageOf(id, earlier),
        };
      }),
  ];
}
