import {
  AGENT_ROLES,
  ApiKey,
  type IdentityEvent,
  type KeyDetails,
  type KeyScope,
  type ListApiKeys,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

export type StoredKey = KeyScope &
  KeyDetails &
  Pick<ApiKey, 'id' | 'createdAt'> & { status: 'active' | 'revoked'; digest: string };

type Command = { id: string } & (
  | { type: 'create'; scope: KeyScope & KeyDetails; digest: string; now: number }
  | { type: 'revoke'; among?: string[] }
);

const hasExpired = ({ expiresAt }: KeyDetails, now: number): boolean =>
  expiresAt !== undefined && Date.parse(expiresAt) <= now;

export function viewOf(key: StoredKey, now: number): ApiKey {
  const isExpired = key.status === 'active' && hasExpired(key, now);
  return ApiKey.parse(isExpired ? { ...key, status: 'expired' } : key);
}

/** An owner has a say only in the keys of their own agents. */
const isFor = ({ agent }: KeyScope, among: string[] | undefined): boolean =>
  !among || (agent !== null && among.includes(agent));

/** As long as the notice that channels give. */
const EXPIRING_MS = 7 * 86_400_000;

/** Owners also see the keys with which they themselves act, which only an admin can replace. */
export function isListed(
  key: StoredKey,
  { among, owners, status }: Pick<RequestOf<typeof ListApiKeys>, 'among' | 'owners' | 'status'>,
  now: number,
): boolean {
  if (!isFor(key, among) && !(key.owner && owners?.includes(key.owner))) return false;
  const present = viewOf(key, now).status;
  if (status === 'expiring') return present === 'active' && hasExpired(key, now + EXPIRING_MS);
  return !status || status === present;
}

export function assertWithinReach(
  id: string,
  key: StoredKey | null,
  among: string[] | undefined,
): asserts key is StoredKey {
  if (!key) throw new HandfastError('api_key_not_found', `There is no API key ${id}.`);
  if (isFor(key, among)) return;
  throw new HandfastError(
    'not_permitted',
    'An owner may revoke only the keys of their own agents.',
  );
}

export function assertFitsRole(scope: Omit<KeyScope, 'tenant'>): void {
  const needs = { agent: AGENT_ROLES.includes(scope.role), owner: scope.role === 'owner' };
  for (const member of ['agent', 'owner'] as const) {
    if (needs[member] === (scope[member] !== null)) continue;
    const need = needs[member] ? 'needs an' : 'takes no';
    throw invalidRequest(`The role ${scope.role} ${need} ${member}.`);
  }
}

export const apiKeyDecider: Decider<StoredKey, Command, IdentityEvent> = {
  decide(key, command) {
    const { id } = command;
    if (command.type === 'revoke') {
      assertWithinReach(id, key, command.among);
      return key.status === 'revoked' ? [] : [{ type: 'ApiKeyRevoked', data: { id } }];
    }
    const { scope, digest } = command;
    assertFitsRole(scope);
    if (hasExpired(scope, command.now)) throw invalidRequest("The key's expiry is in the past.");
    return [{ type: 'ApiKeyCreated', data: { id, ...scope }, content: digest }];
  },

  evolve(key, event) {
    if (event.type !== 'ApiKeyCreated') return key && { ...key, status: 'revoked' };
    return { ...event.data, status: 'active', createdAt: event.time, digest: event.content };
  },
};
