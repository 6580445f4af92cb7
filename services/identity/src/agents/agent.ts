import type { AgentCard } from '@handfast/a2a';
import { keyIdOf } from '@handfast/arp';
import {
  type IdentityEvent,
  RuntimeSummary,
  type StoredKey,
  type Upstream,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider, NewEvent } from '@handfast/event-log';
import { partsOf } from '../keys/card-signing.ts';
import { assertSound, type KeyRing, rotated, scheduleOf } from '../keys/key-ring.ts';

export interface Agent {
  name: string;
  did: string;
  owner: { name: string; did: string };
  keys: KeyRing;
  /** The JWT, if an owner who holds its own key has signed one. */
  representation?: string;
  cardUrl: string;
  card: string;
  /** When the card last changed, as HTTP dates count: in whole seconds, no two the same. */
  cardModified: number;
  upstream: Upstream | null;
  createdAt: string;
}

export type Command =
  | ({ type: 'Add'; key: StoredKey; content: AgentCard } & Pick<
      Agent,
      'did' | 'owner' | 'cardUrl' | 'upstream'
    >)
  | { type: 'Refresh'; content: AgentCard; upstream: Upstream | null }
  | { type: 'Rotate'; key: StoredKey; overlapMs: number }
  | { type: 'Sign'; representation?: string };

export interface Context {
  name: string;
  now: Date;
  /** Signs a card. The decider says with which keys, so that a rotation cannot slip in between. */
  serve: (content: AgentCard, keys: KeyRing, before?: string) => string;
}

export function agentNotFound(name: string): HandfastError {
  return new HandfastError('agent_not_found', `No agent named ${name} is hosted here.`);
}

export function agentExists(name: string): HandfastError {
  return new HandfastError(
    'agent_exists',
    `An agent named ${name} exists, with another owner, key or runtime. ` +
      `To change its runtime: handfast agent refresh ${name} --upstream URL`,
  );
}

export function summaryOf(upstream: Upstream | null): RuntimeSummary | null {
  return upstream && RuntimeSummary.parse(upstream.runtime);
}

const ringOf = (did: string, key: StoredKey, signsFrom: string): KeyRing => [
  { ...key, kid: keyIdOf(did), signsFrom, retiresAt: null },
];

const secondOf = (time: string): number => Math.floor(Date.parse(time) / 1000);

function republished(
  agent: Agent,
  card: string,
  upstream = agent.upstream,
): NewEvent<IdentityEvent>[] {
  if (agent.card === card && JSON.stringify(agent.upstream) === JSON.stringify(upstream)) return [];
  const { name, did, cardUrl } = agent;
  const data = { name, did, cardUrl, card, runtime: summaryOf(upstream) };
  return [{ type: 'AgentRefreshed', data, content: { upstream } }];
}

export const agentDecider: Decider<Agent, Command & Context, IdentityEvent> = {
  decide(agent, command) {
    const { name, now, serve } = command;
    if (command.type === 'Add') {
      if (agent) return [];
      const { did, owner, key, cardUrl, upstream } = command;
      const card = serve(command.content, ringOf(did, key, now.toISOString()));
      const runtime = summaryOf(upstream);
      const data = { name, did, owner, publicKey: key.publicKey, cardUrl, card, runtime };
      return [{ type: 'AgentAdded', data, content: { key, upstream } }];
    }
    if (!agent) throw agentNotFound(name);
    const { did, card } = agent;
    if (command.type === 'Refresh')
      return republished(agent, serve(command.content, agent.keys, card), command.upstream);

    const { content } = partsOf(card);
    if (command.type === 'Sign') {
      const { representation: jwt } = command;
      const events = republished(agent, serve(content, agent.keys, card));
      return jwt ? [...events, { type: 'RepresentationSigned', data: { name, did, jwt } }] : events;
    }
    const { key } = command;
    const [kid, schedule] = [
      keyIdOf(did, agent.keys.length + 1),
      scheduleOf(now, command.overlapMs),
    ];
    const keys = rotated(agent.keys, { ...key, kid }, schedule);
    assertSound(keys, now);
    const data = { name, did, kid, publicKey: key.publicKey, ...schedule };
    return [
      { type: 'AgentKeyRotated', data, content: key },
      ...republished(agent, serve(content, keys, card)),
    ];
  },

  evolve(agent, event) {
    if (event.type === 'AgentAdded') {
      const { publicKey: _, runtime: __, ...data } = event.data;
      const { key, upstream } = event.content;
      const keys = ringOf(data.did, key, event.time);
      return { ...data, keys, upstream, cardModified: secondOf(event.time), createdAt: event.time };
    }
    if (!agent) return null;
    switch (event.type) {
      case 'AgentRefreshed': {
        const { card } = event.data;
        const cardModified =
          card === agent.card
            ? agent.cardModified
            : Math.max(secondOf(event.time), agent.cardModified + 1);
        return { ...agent, card, cardModified, ...event.content };
      }
      case 'AgentKeyRotated': {
        const key = { ...event.content, kid: event.data.kid };
        return { ...agent, keys: rotated(agent.keys, key, event.data) };
      }
      case 'RepresentationSigned':
        return { ...agent, representation: event.data.jwt };
      default:
        return agent;
    }
  },
};
