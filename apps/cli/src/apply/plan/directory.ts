import { mayAct, type RegistrationStatus } from '@handfast/arpa';
import type { DecisionInputs } from '@handfast/decision';
import type { Located, Manifest } from '../manifest/manifest.ts';
import { type Path, type Problem, problemAt } from '../problems.ts';
import type { State } from '../state.ts';

export interface Party {
  name: string;
  agentId: string;
  status: RegistrationStatus;
}

/** A hosted agent, as it will be once the agents' entries are applied. */
export interface HostedParty extends Party {
  did: string;
  owner: string;
  runtime: DecisionInputs['runtime'];
  current?: State['agents'][number];
}

/** Finds the agents that entries name: those of the gateway, and those yet to be added. */
export class Directory {
  private readonly byReference = new Map<string, HostedParty>();

  constructor(
    private readonly manifest: Manifest,
    private readonly state: State,
  ) {
    for (const current of state.agents) {
      const { name, did, agentId, status } = current;
      const runtime = current.runtime ?? undefined;
      const party = { name, did, agentId, status, owner: current.owner.name, runtime, current };
      for (const reference of [name, did, agentId]) this.byReference.set(reference, party);
    }
    for (const { name, owner, enforcesActions, honours = [] } of manifest.agents) {
      // Until it is added it has no ids. These match nothing that exists.
      const unborn = {
        name,
        owner,
        did: `did:new:${name}`,
        agentId: `new:${name}`,
        status: 'active',
      } as const;
      const runtime = { enforcesActions, obligations: honours };
      const party = Object.assign(this.byReference.get(name) ?? unborn, { runtime }) as HostedParty;
      if (party.current?.pruned) party.status = 'active';
      this.byReference.set(name, party);
    }
  }

  hosted(reference: string): HostedParty | undefined {
    return this.byReference.get(reference) ?? this.byReference.get(reference.toLowerCase());
  }

  ownedBy(owner: string): HostedParty[] {
    return [...new Set(this.byReference.values())].filter((party) => party.owner === owner);
  }

  registered(reference: string): Party | undefined {
    const remote = this.state.remoteAgents.get(reference);
    return this.hosted(reference) ?? (remote && { name: reference, ...remote });
  }

  nameOf(reference: string): string {
    return this.hosted(reference)?.name ?? reference;
  }

  /** The problem with a reference that leads nowhere. */
  missing(reference: string, entry: Located, ...path: Path): Problem[] {
    if (this.manifest.faultyAgents.includes(reference.toLowerCase())) return [];
    const { role, owner } = this.manifest.scope;
    const message =
      role === 'owner'
        ? `${owner} has no agent ${reference}. An owner's key signs for no other owner's agent: use an agreement, or \`handfast pair\`.`
        : `No agent ${reference} is listed under agents, or hosted on the gateway.`;
    return [{ ...problemAt(entry.at(...path), message), code: 'agent_not_found' }];
  }
}

/** Why nothing new is given to these agents, if one has been stopped. */
export function stoppedNoteOf(...parties: Party[]): string | undefined {
  const stopped = parties.find(({ status }) => !mayAct(status));
  return stopped && `The agent ${stopped.name} is ${stopped.status}.`;
}
