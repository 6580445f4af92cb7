import {
  assertGivenTo,
  isGivenTo,
  type PolicyEvent,
  type WorkloadIdentity,
} from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import type { StoredIssuer } from './issuer.ts';

export type StoredIdentity = WorkloadIdentity & { asOwner?: string; inForce: boolean };

type Command = { of: StoredIssuer; subject: string; agent: string } & (
  | { type: 'add'; agentName: string; asOwner?: string }
  | { type: 'remove' }
  /** Removes it if an owner mapped it, to whom the issuer no longer gives it. */
  | { type: 'review' }
);

/** A subject has one stream, and so maps to one agent however many ask at once. */
export const streamOf = ({ terms, generation }: StoredIssuer, subject: string): string =>
  `identity:${terms.name}:${generation}:${sha256(subject)}`;

function assertMayMap({ terms }: StoredIssuer, subject: string, owner: string | undefined): void {
  if (terms.for === 'users')
    throw invalidRequest(`The issuer ${terms.name} is for users, whose tokens stand for no agent.`);
  if (owner !== undefined) assertGivenTo(owner, terms, subject);
}

export const identityDecider: Decider<StoredIdentity, Command, PolicyEvent> = {
  decide(latest, command) {
    const { of, subject, agent } = command;
    const data = { issuer: of.terms.name, generation: of.generation, sub: subject, agent };
    const named = `subject ${subject} of the issuer ${data.issuer}`;
    if (command.type === 'review') {
      const owner = latest?.inForce && latest.agent === agent && latest.asOwner;
      return owner && !isGivenTo(owner, of.terms, subject)
        ? [{ type: 'IdentityRemoved', data }]
        : [];
    }
    if (command.type === 'remove') {
      if (latest?.agent !== agent)
        throw new HandfastError('identity_not_found', `The agent does not have the ${named}.`);
      return latest.inForce ? [{ type: 'IdentityRemoved', data }] : [];
    }
    if (latest?.inForce && latest.agent === agent) return [];
    assertMayMap(of, subject, command.asOwner);
    if (latest?.inForce) {
      const holder = command.asOwner ? 'another agent' : latest.agentName;
      throw new HandfastError('identity_taken', `The ${named} stands for ${holder}.`);
    }
    const { agentName, asOwner } = command;
    return [{ type: 'IdentityAdded', data: { ...data, agentName, asOwner } }];
  },

  evolve(latest, event) {
    if (event.type !== 'IdentityAdded') return latest && { ...latest, inForce: false };
    const { issuer, sub: subject, agent, agentName, asOwner } = event.data;
    return { issuer, subject, agent, agentName, asOwner, inForce: true };
  },
};
