// What `key rotate --all` needs to know of each service.
import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { LONG_TIMEOUT_MS } from './rebuild.ts';

/** Those that have no agent too, since their next one would be signed for with the same key. */
export const ListOwnerKeys = {
  subject: 'identity.v1.owner-key.list',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.array(z.object({ name: z.string(), isOurs: z.boolean() })),
  timeoutMs: LONG_TIMEOUT_MS,
} satisfies Contract;

/** A webhook's callback tokens that are outstanding are void from then on. */
export const RotateCallbackKey = {
  subject: 'identity.v1.runtime.rotate-callback-key',
  askedBy: ['ingress'],
  request: z.object({ name: z.string(), actor: Actor }),
  reply: Empty,
} satisfies Contract;

/** The peers for which a secret is stored, for their present address or a former one. */
export const ListPeerSecrets = {
  subject: 'policy.v1.peer.list-secrets',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.array(z.object({ agent: z.string(), url: z.string() })),
  timeoutMs: LONG_TIMEOUT_MS,
} satisfies Contract;

/** The connections whose callers' push configs are still stored. */
export const ListPushSecrets = {
  subject: 'tasks.v1.push.list-secrets',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.array(z.string()),
  timeoutMs: LONG_TIMEOUT_MS,
} satisfies Contract;
