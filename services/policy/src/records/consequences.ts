import type { PolicyEvent } from '@handfast/contracts';
import { actionOf, type Decision } from '@handfast/decision';
import type { Case } from '../standings/case.ts';
import { accountOf, actionDigestOf } from './accounts.ts';

/** The events that an allow's obligations add to its commit. Each has a type, so it can be tapped. */
export function consequencesOf(
  { access, inputs }: Case,
  { held, obligations }: Pick<Decision, 'held' | 'obligations'>,
  ids: { decisionId: string; taskId: string },
  approvalTimeoutMs: number,
): PolicyEvent[] {
  if (!obligations || !access || !inputs.call) return [];
  const { connectionId, caller, callee } = access;
  const data = { ...ids, connectionId, caller, callee };
  const events: PolicyEvent[] = [];
  if (held) {
    const actionDigest = actionDigestOf(accountOf(access), actionOf(inputs.call));
    const expiresAt = new Date(Date.parse(inputs.time) + approvalTimeoutMs).toISOString();
    events.push({ type: 'ApprovalRequested', data: { ...data, actionDigest, expiresAt } });
  }
  if (obligations.some(({ type }) => type === 'notify_principal'))
    events.push({ type: 'PrincipalNotified', data });
  return events;
}
