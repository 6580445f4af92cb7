import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { Among, pageOf, PageRequest } from './paging.ts';

export const Role = z.enum([
  'admin',
  'auditor',
  'responder',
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

export const KeyDetails = z.object({
  label: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('What it is for. It stays in the record.'),
  expiresAt: z.iso.datetime({ offset: true }).optional().describe('Never, if left out.'),
});
export type KeyDetails = z.infer<typeof KeyDetails>;

export const ApiKey = KeyScope.extend({
  id: z.string(),
  label: z.string().nullable().default(null),
  status: z.enum(['active', 'revoked', 'expired']),
  createdAt: z.string(),
  expiresAt: z.string().nullable().default(null),
});
export type ApiKey = z.infer<typeof ApiKey>;

export const CreateApiKey = {
  subject: 'identity.v1.api-key.create',
  askedBy: ['ingress'],
  request: KeyScope.extend({ ...KeyDetails.shape, actor: Actor }),
  reply: ApiKey.extend({ key: z.string() }),
} satisfies Contract;

export const RevokeApiKey = {
  subject: 'identity.v1.api-key.revoke',
  askedBy: ['ingress'],
  request: z.object({ id: KeyId, ...Among.shape, actor: Actor }),
  reply: ApiKey,
} satisfies Contract;

export const GetApiKey = {
  subject: 'identity.v1.api-key.get',
  askedBy: ['ingress'],
  request: z.object({ id: KeyId, ...Among.shape }),
  reply: ApiKey,
} satisfies Contract;

export const ApiKeyQuery = PageRequest.extend({
  status: z
    .enum([...ApiKey.shape.status.options, 'expiring'])
    .optional()
    .describe('An `expiring` key is active, and expires within a week.'),
  order: z
    .enum(['oldest', 'newest'])
    .optional()
    .describe('Which come first. By default, the oldest.'),
});

export const ListApiKeys = {
  subject: 'identity.v1.api-key.list',
  askedBy: ['ingress'],
  request: ApiKeyQuery.extend({
    ...Among.shape,
    owners: z.array(z.string()).optional().describe('With `among`: their own keys too.'),
  }),
  reply: pageOf(
    ApiKey.extend({
      lastUsedAt: z.string().nullable().default(null).describe('To within a minute.'),
    }),
  ),
} satisfies Contract;

/** Gives the key only if it is genuine and active. */
export const CheckApiKey = {
  subject: 'identity.v1.api-key.check',
  askedBy: ['ingress'],
  request: z.object({ key: z.string() }),
  reply: z.object({ apiKey: ApiKey.nullable() }),
} satisfies Contract;
