import {
  AgentReference,
  ApiKey,
  CreateApiKey,
  KeyId,
  Name,
  pageOf,
  PageRequest,
  Role,
} from '@handfast/contracts';
import { z } from 'zod';
import type { Route } from '../route.ts';

export const API_KEY_ROUTES = {
  createApiKey: {
    method: 'POST',
    path: '/v1/api-keys',
    summary: 'Make an API key. It is shown this once.',
    input: z.object({
      role: Role,
      tenant: Name.optional(),
      agent: AgentReference.optional().describe('For the roles agent and worker.'),
      owner: Name.optional().describe('For the role owner.'),
    }),
    output: CreateApiKey.reply,
  },
  listApiKeys: {
    method: 'GET',
    path: '/v1/api-keys',
    summary: 'List the API keys, without their secrets.',
    roles: ['auditor'],
    input: PageRequest,
    output: pageOf(ApiKey),
  },
  revokeApiKey: {
    method: 'POST',
    path: '/v1/api-keys/{id}/revoke',
    summary: 'Revoke an API key.',
    input: z.object({ id: KeyId }),
    output: ApiKey,
  },
} as const satisfies Record<string, Route>;
