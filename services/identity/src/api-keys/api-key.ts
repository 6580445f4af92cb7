import { AGENT_ROLES, type ApiKey, type IdentityEvent, type KeyScope } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

export type StoredKey = ApiKey & { digest: string };

type Command = { id: string } & (
  { type: 'create'; scope: KeyScope; digest: string } | { type: 'revoke' }
);

export function assertFitsRole(scope: Omit<KeyScope, 'tenant'>): void {
  const needs = { agent: AGENT_ROLES.includes(scope.role), owner: scope.role === 'owner' };
  for (const member of ['agent', 'owner'] as const) {
    if (needs[member] === (scope[member] !== null)) continue;
    const need = needs[member] ? 'needs an' : 'takes no';
    throw new HandfastError('invalid_request', `The role ${scope.role} ${need} ${member}.`);
  }
}

export const apiKeyDecider: Decider<StoredKey, Command, IdentityEvent> = {
  decide(key, command) {
    const { id } = command;
    if (command.type === 'revoke') {
      if (!key) throw new HandfastError('api_key_not_found', `There is no API key ${id}.`);
      return key.status === 'revoked' ? [] : [{ type: 'ApiKeyRevoked', data: { id } }];
    }
    const { scope, digest } = command;
    assertFitsRole(scope);
    return [{ type: 'ApiKeyCreated', data: { id, ...scope }, content: digest }];
  },

  evolve(key, event) {
    if (event.type !== 'ApiKeyCreated') return key && { ...key, status: 'revoked' };
    return { ...event.data, status: 'active', createdAt: event.time, digest: event.content };
  },
};
