import type { AgentCard } from '@handfast/a2a';
import { keyIdOf, type OwnerChange } from '@handfast/arp';
import {
  type AgentDisclosure,
  type IdentityEvent,
  type Labels,
  RuntimeSummary,
  type StoredKey,
  type Upstream,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider, NewEvent } from '@handfast/event-log';
import { canonicalJson } from '@handfast/json';
import { partsOf } from '../keys/card-signing.ts';
import { assertSound, type KeyRing, rotated, scheduleOf } from '../keys/key-ring.ts';

export interface Agent {
  name: string;
  did: string;
  /** The stream has the owner's key of the day that it was added. `Agents` gives the present one. */
  owner: { name: string; did: string };
  ownerChanges?: OwnerChange[];
  labels?: Labels;
  keys: KeyRing;
  /** The JWT, if an owner who holds its own key has signed one. */
  representation?: string;
  disclosure?: AgentDisclosure;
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
      'did' | 'owner' | 'labels' | 'cardUrl' | 'upstream' | 'disclosure'
    >)
  | ({ type: 'Refresh'; content: AgentCard } & Pick<Agent, 'upstream' | 'disclosure'>)
  | { type: 'Label'; labels: Labels }
  | { type: 'Rotate'; key: StoredKey; overlapMs: number }
  | { type: 'Sign'; representation?: string };

export interface Context {
  name: string;
  now: Date;
}

export function agentNotFound(name: string): HandfastError {
  return new HandfastError('agent_not_found', `No agent named ${name} is hosted here.`);
}

export function agentExists(name: string): HandfastError {
  return new HandfastError(
    'agent_exists',
    `An agent named ${name} exists, with another owner, key, runtime, labels or disclosure. ` +
      'Choose another name, or change that agent.',
  );
}

export function summaryOf(upstream: Upstream | null): RuntimeSummary | null {
  return upstream && RuntimeSummary.parse(upstream.runtime);
}

export const hasLabels = (agent: Agent, labels: Labels): boolean =>
  canonicalJson(agent.labels ?? {}) === canonicalJson(labels);

export const isPrivate = ({ disclosure }: Pick<Agent, 'disclosure'>): boolean =>
  disclosure === 'private';

const ringOf = (did: string, key: StoredKey, signsFrom: string): KeyRing => [
  { ...key, kid: keyIdOf(did), signsFrom, retiresAt: null },
];

const nextKeyIdOf = ({ did, keys }: Agent): string => keyIdOf(did, keys.length + 1);

const secondOf = (time: string): number => Math.floor(Date.parse(time) / 1000);

function republished(
  agent: Agent,
  card: string,
  { upstream, disclosure = agent.disclosure }: Pick<Agent, 'upstream' | 'disclosure'> = agent,
): NewEvent<IdentityEvent>[] {
  const isSame = agent.card === card && JSON.stringify(agent.upstream) === JSON.stringify(upstream);
  if (isSame && isPrivate(agent) === isPrivate({ disclosure })) return [];
  const { name, did, cardUrl } = agent;
  const data = { name, did, cardUrl, card, runtime: summaryOf(upstream), disclosure };
  return [{ type: 'AgentRefreshed', data, content: { upstream } }];
}

/** What the card says after a command, and the keys that sign it. */
export function cardAfter(
  agent: Agent | null,
  command: Command & Context,
): { content: AgentCard; keys: KeyRing } {
  const { name, now } = command;
  if (command.type === 'Add')
    return { content: command.content, keys: ringOf(command.did, command.key, now.toISOString()) };
  if (!agent) throw agentNotFound(name);
  const { content } = command.type === 'Refresh' ? command : partsOf(agent.card);
  if (command.type !== 'Rotate') return { content, keys: agent.keys };
  const key = { ...command.key, kid: nextKeyIdOf(agent) };
  const keys = rotated(agent.keys, key, scheduleOf(now, command.overlapMs));
  assertSound(keys, now);
  return { content, keys };
}

/** `card` is `cardAfter` the command, signed. */
export const agentDecider: Decider<Agent, Command & Context & { card: string }, IdentityEvent> = {
  decide(agent, command) {
    const { name, now, card } = command;
    if (command.type === 'Add') {
      if (agent) return [];
      const { did, owner, labels, key, cardUrl, upstream, disclosure } = command;
      const runtime = summaryOf(upstream);
      const data = { name, did, owner, labels, publicKey: key.publicKey, cardUrl, card, runtime };
      return [{ type: 'AgentAdded', data: { ...data, disclosure }, content: { key, upstream } }];
    }
    if (!agent) throw agentNotFound(name);
    const { did } = agent;
    if (command.type === 'Label') {
      const { labels } = command;
      return hasLabels(agent, labels)
        ? []
        : [{ type: 'AgentLabelled', data: { name, did, labels } }];
    }
    if (command.type === 'Refresh') return republished(agent, card, command);
    const events = republished(agent, card);
    if (command.type === 'Sign') {
      const { representation: jwt } = command;
      return jwt ? [...events, { type: 'RepresentationSigned', data: { name, did, jwt } }] : events;
    }
    const { key, overlapMs } = command;
    const schedule = scheduleOf(now, overlapMs);
    const data = { name, did, kid: nextKeyIdOf(agent), publicKey: key.publicKey, ...schedule };
    return [{ type: 'AgentKeyRotated', data, content: key }, ...events];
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
        const { card, disclosure } = event.data;
        const cardModified =
          card === agent.card
            ? agent.cardModified
            : Math.max(secondOf(event.time), agent.cardModified + 1);
        return { ...agent, card, cardModified, disclosure, ...event.content };
      }
      case 'AgentLabelled':
        return { ...agent, labels: event.data.labels };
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
