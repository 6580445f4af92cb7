import {
  AgentReference,
  ApiKeyQuery,
  CreateApiKey,
  KeyDetails,
  KeyId,
  ListApiKeys,
  Name,
  RevokeApiKey,
  Role,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

export const API_KEY_ROUTES = {
  createApiKey: forwardTo(CreateApiKey, {
    method: 'POST',
    path: '/v1/api-keys',
    summary: 'Make an API key. It is shown this once.',
    roles: ['owner'],
    input: z.object({
      role: Role,
      tenant: Name.optional(),
      agent: AgentReference.optional().describe('For the roles agent and worker.'),
      owner: Name.optional().describe('For the role owner.'),
      ...KeyDetails.shape,
    }),
    request: ({ agent = null, tenant = null, owner = null, ...rest }, find) =>
      find.withDid({ ...rest, agent, tenant, owner }),
  }),
  listApiKeys: forwardTo(ListApiKeys, {
    method: 'GET',
    path: '/v1/api-keys',
    summary: 'List the API keys, without their secrets.',
    roles: ['auditor', 'owner'],
    input: ApiKeyQuery,
  }),
  revokeApiKey: forwardTo(RevokeApiKey, {
    method: 'POST',
    path: '/v1/api-keys/{id}/revoke',
    summary: 'Revoke an API key.',
    roles: ['responder', 'owner'],
    input: z.object({ id: KeyId }),
  }),
} as const satisfies Record<string, Route>;
