import type { IdentityEvent } from '@handfast/contracts';
import type { Database, FollowedEvent } from '@handfast/event-log';
import { sql } from 'kysely';

/** The API keys that have an expiry and are not revoked. It is derived from identity's log. */
export const EXPIRING_KEYS_MIGRATION = `
  create table expiring_keys (id text collate "C" primary key, agent text, owner text, expires_at timestamptz not null);
`;

export const KEY_EVENTS = ['ApiKeyCreated', 'ApiKeyRevoked'] as const;
export type KeyEvent = Extract<IdentityEvent, { type: (typeof KEY_EVENTS)[number] }>;

export async function applyToKeys(tx: Database, events: FollowedEvent<KeyEvent>[]): Promise<void> {
  for (const { type, data } of events) {
    if (type === 'ApiKeyRevoked')
      await sql`delete from expiring_keys where id = ${data.id}`.execute(tx);
    else if (data.expiresAt)
      await sql`insert into expiring_keys values (${data.id}, ${data.agent}, ${data.owner}, ${data.expiresAt})`.execute(
        tx,
      );
  }
}
