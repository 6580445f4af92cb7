import { type IdentityEvent, type Runtime, RuntimeSummary } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';
import type { SealedKey } from '../keys/vault.ts';

/** A runtime, and how the operator named it. Internal addresses stay out of the log. */
export interface Upstream {
  given?: string;
  credentialHeader?: string;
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

export function agentExists(name: string): HandfastError {
  return new HandfastError(
    'agent_exists',
    `An agent named ${name} exists, with another owner or runtime. ` +
      `To change its runtime: handfast agent refresh ${name} --upstream URL`,
  );
}

export function summaryOf(upstream: Upstream | null): RuntimeSummary | null {
  return upstream && RuntimeSummary.parse(upstream.runtime);
}

export const agentDecider: Decider<Agent, Command, IdentityEvent> = {
  decide(agent, command) {
    const { name, card, upstream } = command;
    const runtime = summaryOf(upstream);
    if (command.type === 'Refresh') {
      if (!agent) throw agentNotFound(name);
      if (agent.card === card && JSON.stringify(agent.upstream) === JSON.stringify(upstream))
        return [];
      const data = { name, did: agent.did, cardUrl: agent.cardUrl, card, runtime };
      return [{ type: 'AgentRefreshed', data, content: { upstream } }];
    }
    const { did, owner, key, cardUrl } = command;
    if (agent) return [];
    const data = { name, did, owner, publicKey: key.publicKey, cardUrl, card, runtime };
    return [{ type: 'AgentAdded', data, content: { key, upstream } }];
  },

  evolve(agent, event) {
    if (event.type === 'AgentAdded') {
      const { publicKey: _, runtime: __, ...data } = event.data;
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
