import type { IdentityEvent, Labels } from '@handfast/contracts';
import type { Database, FollowedEvent } from '@handfast/event-log';
import type { JSONColumnType } from 'kysely';

export interface MemberTables {
  members: { did: string; name: string; owner: string; labels: JSONColumnType<Labels> };
}

/** The hosted agents, as groups select them. It is derived from identity's log. */
export const MEMBERS_MIGRATION = `
  create table members (
    did text collate "C" primary key,
    name text not null,
    owner text collate "C" not null,
    labels jsonb not null
  );
  create index on members (owner);
`;

export const MEMBER_EVENTS = ['AgentAdded', 'AgentLabelled'] as const;
export type MemberEvent = Extract<IdentityEvent, { type: (typeof MEMBER_EVENTS)[number] }>;

export function applyToMembers(
  tx: Database<MemberTables>,
  { type, data }: FollowedEvent<MemberEvent>,
): Promise<unknown> {
  const { did, name } = data;
  const labels = JSON.stringify(data.labels ?? {});
  return type === 'AgentAdded'
    ? tx.insertInto('members').values({ did, name, owner: data.owner.name, labels }).execute()
    : tx.updateTable('members').set({ labels }).where('did', '=', did).execute();
}
