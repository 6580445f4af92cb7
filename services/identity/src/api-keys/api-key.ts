import { AGENT_ROLES, type ApiKey, type IdentityEvent, type KeyScope } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

/** A key is 256 random bits, so its plain SHA-256 gives nothing away. */
export type StoredKey = ApiKey & { digest: string };

type Command = { id: string } & (
  { type: 'create'; scope: KeyScope; digest: string } | { type: 'revoke' }
);

export const apiKeyDecider: Decider<StoredKey, Command, IdentityEvent> = {
  decide(key, command) {
    const { id } = command;
    if (command.type === 'revoke') {
      if (!key) throw new HandfastError('api_key_not_found', `There is no API key ${id}.`);
      return key.status === 'revoked' ? [] : [{ type: 'ApiKeyRevoked', data: { id } }];
    }
    const { scope, digest } = command;
    if (AGENT_ROLES.includes(scope.role) !== (scope.agent !== null)) {
      const need = scope.agent === null ? 'needs an' : 'takes no';
      throw new HandfastError(
        'invalid_request',
        `A key with the role ${scope.role} ${need} agent.`,
      );
    }
    return [{ type: 'ApiKeyCreated', data: { id, ...scope }, content: digest }];
  },

  evolve(key, event) {
    if (event.type !== 'ApiKeyCreated') return key && { ...key, status: 'revoked' };
    const digest = event.content as string;
    return { ...event.data, status: 'active', createdAt: event.time, digest };
  },
};
