import { stringifyJson } from '@handfast/json/exact-numbers';
import type { AllowedCall, Approval, Page } from '@handfast/contracts';
import type { Output } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { columns, fields } from '../output/table.ts';
import { formatTime, indented } from '../output/text.ts';

const HEADERS = ['TIME', 'CALLER', 'AGENT', 'ACTION', 'MESSAGE'];

function cellsOf({ time, caller, callee, action, excerpt }: AllowedCall): string[] {
  return [formatTime(time), caller, callee, action ?? '-', excerpt?.slice(0, 60) ?? '-'];
}

export function describeApprovals(page: Page<Approval>): string[] {
  return describePage(page, {
    headers: ['ID', 'STATUS', ...HEADERS],
    row: (approval) => [approval.id, approval.status, ...cellsOf(approval)],
    empty: 'There are no such calls.',
  });
}

export function describeNotifications(page: Page<AllowedCall>): string[] {
  return describePage(page, {
    headers: ['DECISION', ...HEADERS],
    row: (call) => [call.id, ...cellsOf(call)],
    empty: 'There are no notifications.',
  });
}

export function describeApproval(approval: Output<'showApproval'>): string[] {
  const { status, settledAt, settledBy, message } = approval;
  return [
    ...fields({
      Status: status === 'pending' ? `pending until ${formatTime(approval.expiresAt)}` : status,
      Settled: settledAt ? `${formatTime(settledAt)} by ${settledBy ?? 'the gateway'}` : undefined,
      Caller: approval.caller,
      Agent: approval.callee,
      Connection: approval.connectionId,
      Task: approval.taskId,
      Action: approval.action ?? undefined,
      'The terms ask': approval.prompts.join(' '),
    }),
    '',
    ...(message
      ? ['The message:', ...indented(stringifyJson(message, 2))]
      : ['The message is over 1 MiB, or has been erased.']),
  ];
}

export function describeUsage({ quotas, isCountedByPartner }: Output<'connectionUsage'>): string[] {
  if (quotas.length === 0) return ['Nothing is counted on this connection.'];
  const rows = quotas.map(({ meter, seconds, per, used, max }) => {
    const shown = (amount: number): string =>
      meter === 'cents' ? `$${(amount / 100).toFixed(2)}` : `${amount}`;
    const window = seconds % 3_600 === 0 ? `${seconds / 3_600} h` : `${seconds} s`;
    return [
      `${meter === 'cents' ? 'spend' : meter}${per ? ' per caller' : ''}`,
      window,
      isCountedByPartner ? 'counted by the partner' : shown(used),
      max === undefined ? 'set by a rule' : shown(max),
    ];
  });
  return columns([['QUOTA', 'LAST', 'USED', 'LIMIT'], ...rows]);
}
