import type { IdentityEvent, Runtime } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';
import type { SealedKey } from '../keys/vault.ts';

/** A runtime, and the URL by which the operator named it. Internal addresses stay out of the log. */
export interface Upstream {
  given: string;
  runtime: Runtime;
}

export interface Agent {
  name: string;
  did: string;
  owner: { name: string; did: string };
  key: SealedKey;
  cardUrl: string;
  card: string;
  upstream: Upstream | null;
  createdAt: string;
}

type Command =
  | ({ type: 'Add' } & Omit<Agent, 'createdAt'>)
  | ({ type: 'Refresh' } & Pick<Agent, 'name' | 'card' | 'upstream'>);

export function agentNotFound(name: string): HandfastError {
  return new HandfastError('agent_not_found', `No agent named ${name} is hosted here.`);
}

/** Adding an agent again is harmless only if it asks for what is there already. */
export function assertSameAgent(agent: Agent, owner: string, upstream: string | undefined): void {
  if (agent.owner.name === owner && agent.upstream?.given === upstream) return;
  throw new HandfastError(
    'agent_exists',
    `An agent named ${agent.name} exists, with another owner or upstream. ` +
      `To move its upstream: handfast agent refresh ${agent.name} --upstream URL`,
  );
}

export const agentDecider: Decider<Agent, Command, IdentityEvent> = {
  decide(agent, command) {
    const { name, card, upstream } = command;
    if (command.type === 'Refresh') {
      if (!agent) throw agentNotFound(name);
      if (agent.card === card && JSON.stringify(agent.upstream) === JSON.stringify(upstream))
        return [];
      const data = { name, did: agent.did, cardUrl: agent.cardUrl, card };
      return [{ type: 'AgentRefreshed', data, content: { upstream } }];
    }
    const { did, owner, key, cardUrl } = command;
    if (agent) {
      assertSameAgent(agent, owner.name, upstream?.given);
      return [];
    }
    const data = { name, did, owner, publicKey: key.publicKey, cardUrl, card };
    return [{ type: 'AgentAdded', data, content: { key, upstream } }];
  },

  evolve(agent, event) {
    if (event.type === 'AgentAdded') {
      const { publicKey: _, ...data } = event.data;
      return {
        ...data,
        ...(event.content as Pick<Agent, 'key' | 'upstream'>),
        createdAt: event.time,
      };
    }
    if (event.type === 'AgentRefreshed' && agent) {
      return { ...agent, card: event.data.card, ...(event.content as Pick<Agent, 'upstream'>) };
    }
    return agent;
  },
};
