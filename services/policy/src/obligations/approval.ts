import type { ApprovalOutcome, ApprovalStatus, PolicyEvent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

interface Approval {
  connectionId: string;
  taskId: string;
  expiresAt: string;
  status: ApprovalStatus;
}

interface Settle {
  id: string;
  outcome: ApprovalOutcome;
  now: string;
}

export function approvalNotFound(id: string): HandfastError {
  return new HandfastError('approval_not_found', `No held call has the id ${id}.`);
}

/** It follows the decision in that decision's stream. The first outcome to be recorded stands. */
export const approvalDecider: Decider<Approval, Settle, PolicyEvent> = {
  decide(approval, { id, outcome, now }) {
    if (!approval) throw approvalNotFound(id);
    if (approval.status !== 'pending') return [];
    const { connectionId, taskId, expiresAt } = approval;
    const data = {
      decisionId: id,
      connectionId,
      taskId,
      outcome: now < expiresAt ? outcome : 'expired',
    } as const;
    return [{ type: 'ApprovalSettled', data }];
  },

  evolve(approval, { type, data }) {
    if (type === 'ApprovalRequested') {
      const { connectionId, taskId, expiresAt } = data;
      return { connectionId, taskId, expiresAt, status: 'pending' };
    }
    return approval && type === 'ApprovalSettled'
      ? { ...approval, status: data.outcome }
      : approval;
  },
};
