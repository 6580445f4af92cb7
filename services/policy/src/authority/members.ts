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

export async function applyToMembers(
  tx: Database<MemberTables>,
  events: FollowedEvent<MemberEvent>[],
): Promise<void> {
  const added = events.flatMap(({ type, data }) => {
    if (type !== 'AgentAdded') return [];
    const { did, name, owner, labels = {} } = data;
    return { did, name, owner: owner.name, labels: JSON.stringify(labels) };
  });
  if (added.length > 0) await tx.insertInto('members').values(added).execute();
  for (const { type, data } of events) {
    if (type !== 'AgentLabelled') continue;
    await tx
      .updateTable('members')
      .set({ labels: JSON.stringify(data.labels) })
      .where('did', '=', data.did)
      .execute();
  }
}
