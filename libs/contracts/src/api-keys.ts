import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { pageOf, PageRequest } from './paging.ts';

export const Role = z.enum([
  'admin',
  'auditor',
  'approver',
  'owner',
  'publisher',
  'reader',
  'agent',
  'worker',
]);
export type Role = z.infer<typeof Role>;

/** The actor of whatever is done with the admin token. */
export const ADMIN_ACTOR = 'admin';

/** An `agent` key makes one hosted agent's calls, and a `worker` key answers those made to it. */
export const AGENT_ROLES: Role[] = ['agent', 'worker'];

export const KeyId = z.string().trim().toLowerCase().min(1).max(64);

export const KeyScope = z.object({
  role: Role,
  tenant: z.string().nullable(),
  /** A hosted agent's DID. */
  agent: z.string().nullable(),
  /** The owner whose agents the role `owner` reaches. */
  owner: z.string().nullable(),
});
export type KeyScope = z.infer<typeof KeyScope>;

export const ApiKey = KeyScope.extend({
  id: z.string(),
  status: z.enum(['active', 'revoked']),
  createdAt: z.string(),
});
export type ApiKey = z.infer<typeof ApiKey>;

export const CreateApiKey = {
  subject: 'identity.v1.api-key.create',
  askedBy: ['ingress'],
  request: KeyScope.extend({ actor: Actor }),
  reply: ApiKey.extend({ key: z.string() }),
} satisfies Contract;

export const RevokeApiKey = {
  subject: 'identity.v1.api-key.revoke',
  askedBy: ['ingress'],
  request: z.object({ id: KeyId, actor: Actor }),
  reply: ApiKey,
} satisfies Contract;

export const ListApiKeys = {
  subject: 'identity.v1.api-key.list',
  askedBy: ['ingress'],
  request: PageRequest,
  reply: pageOf(ApiKey),
} satisfies Contract;

/** Gives the key only if it is genuine and active. */
export const CheckApiKey = {
  subject: 'identity.v1.api-key.check',
  askedBy: ['ingress'],
  request: z.object({ key: z.string() }),
  reply: z.object({ apiKey: ApiKey.nullable() }),
} satisfies Contract;
