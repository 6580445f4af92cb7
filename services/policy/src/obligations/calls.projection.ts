import type { PolicyEvent } from '@handfast/contracts';
import type { Projection, StoredEvent } from '@handfast/event-log';
import type { CallRow, ObligationTables } from './tables.ts';

type Of<Type> = Extract<PolicyEvent, { type: Type }>;

function rowOf({
  data,
  position,
  time,
}: StoredEvent<Of<'ApprovalRequested' | 'PrincipalNotified'>>): CallRow {
  const { decisionId: id, connectionId: connection_id, caller, callee, taskId: task_id } = data;
  return { id, position, connection_id, caller, callee, task_id, time };
}

export const approvalsProjection: Projection<Of<`Approval${string}`>, ObligationTables> = {
  tables: ['approvals'],
  types: ['ApprovalRequested', 'ApprovalSettled'],
  async apply(tx, events) {
    const requested = events.flatMap((event) => {
      if (event.type !== 'ApprovalRequested') return [];
      const { actionDigest: action_digest, expiresAt: expires_at } = event.data;
      return { ...rowOf(event), action_digest, expires_at, status: 'pending' } as const;
    });
    if (requested.length > 0) await tx.insertInto('approvals').values(requested).execute();
    for (const { type, data, time, actor } of events) {
      if (type !== 'ApprovalSettled') continue;
      await tx
        .updateTable('approvals')
        .set({ status: data.outcome, settled_at: time, settled_by: actor })
        .where('id', '=', data.decisionId)
        .execute();
    }
  },
};

export const notificationsProjection: Projection<Of<'PrincipalNotified'>, ObligationTables> = {
  tables: ['notifications'],
  types: ['PrincipalNotified'],
  async apply(tx, events) {
    await tx.insertInto('notifications').values(events.map(rowOf)).execute();
  },
};
