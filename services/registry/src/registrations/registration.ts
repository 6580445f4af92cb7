import {
  type Publication,
  type RegisteredAgent,
  type RegistrationStatus,
  transitionPath,
} from '@handfast/arpa';
import type { RegistryEvent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

export type Registration = RegisteredAgent & { publication?: Publication };

type Command =
  | ({ type: 'Register' } & Pick<Registration, 'agentId' | 'did' | 'name' | 'controller'>)
  | { type: 'Publish'; description: string; publication: Publication }
  | { type: 'Move'; to: RegistrationStatus };

export const registrationDecider: Decider<Registration, Command, RegistryEvent> = {
  decide(registration, command) {
    if (command.type === 'Register') {
      const { type: _, ...data } = command;
      return registration ? [] : [{ type: 'AgentRegistered', data }];
    }
    if (!registration) throw new HandfastError('agent_not_found', 'The agent is not registered.');
    const { agentId, did, name, status } = registration;

    if (command.type === 'Publish') {
      const { description, publication } = command;
      if (registration.publication?.cardDigest === publication.cardDigest) return [];
      return [{ type: 'CardPublished', data: { agentId, did, description, publication } }];
    }

    const path = transitionPath(status, command.to);
    if (!path) {
      const message = `${name} is ${status}, and from there an agent cannot become ${command.to}.`;
      throw new HandfastError('transition_invalid', message);
    }
    return path.map((to, step) => ({
      type: 'AgentStatusChanged',
      data: { agentId, did, from: path[step - 1] ?? status, to },
    }));
  },

  evolve(registration, { type, data, time }) {
    switch (type) {
      case 'AgentRegistered':
        return {
          ...data,
          description: '',
          status: 'active',
          registeredAt: time,
          statusChangedAt: time,
        };
      case 'CardPublished':
        return registration && { ...registration, ...data };
      case 'AgentStatusChanged':
        return registration && { ...registration, status: data.to, statusChangedAt: time };
    }
  },
};
