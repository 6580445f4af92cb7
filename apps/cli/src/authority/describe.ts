import { type Dated, statusAt } from '@handfast/arpa/expiry';
import type { Output } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';

const endOf = ({ effective_until: until }: Dated): string => (until ? formatTime(until) : 'never');

export function describeGrant(grant: Output<'getGrant'>): string[] {
  const { limits = {}, required_approvals: approvals = [] } = grant;
  return fields({
    Grant: grant.record_id,
    Status: grant.state,
    Principal: grant.subject.principal,
    Agent: grant.subject.agent,
    Actions: grant.action_classes.join(', '),
    Resources: grant.resource_scope?.join(', '),
    Purposes: grant.purpose_scope?.join(', '),
    Jurisdictions: grant.jurisdiction_scope?.join(', '),
    Prohibited: grant.prohibitions?.join(', '),
    Limits: Object.entries(limits)
      .map((limit) => limit.join(' '))
      .join(', '),
    Approvals: approvals.map(({ approval, condition }) => `${approval} if ${condition}`).join(', '),
    Delegation: [grant.delegation_mode, ...(grant.delegates ?? [])].join(' '),
    Parent: grant.derives_from,
    Expires: endOf(grant),
    'Proof reference': grant.proof_ref,
  });
}

export function describeGrants(page: Output<'listGrants'>): string[] {
  return describePage(page, {
    headers: ['GRANT', 'STATUS', 'AGENT', 'PRINCIPAL', 'EXPIRES', 'ACTIONS'],
    row: (grant) => [
      grant.record_id,
      grant.state,
      grant.subject.agent,
      grant.subject.principal,
      endOf(grant),
      grant.action_classes.join(', '),
    ],
    empty: 'There are no grants. `handfast authority grant` records one.',
  });
}

export function describeEvaluation(answer: Output<'evaluateAuthority'>): string[] {
  return fields({
    Decision: answer.decision,
    Reasons: answer.reason_codes.join(', '),
    Conditions: answer.conditions?.join(', '),
    Error: answer.error,
    Receipt: `${answer.decision_receipt.record_id} (--json prints it, signed)`,
  });
}

export function describeReceipt(receipt: Output<'getExecutionReceipt'>): string[] {
  const textOf = (name: string): string => ([receipt[name] ?? []].flat() as string[]).join(', ');
  return [
    ...fields({
      Task: textOf('task_id'),
      Agent: textOf('agent_id'),
      Action: textOf('action_class'),
      Result: `${textOf('result')} (${textOf('interaction_terminal_state')})`,
      Reason: textOf('error_or_exception'),
      Ended: formatTime(receipt.issued_at),
      Decision: textOf('authority_decision_receipt'),
      Artifacts: textOf('artifact_digests'),
    }),
    '',
    '--json prints the receipt with its signature.',
  ];
}

export function describeRecognition(record: Output<'addRecognition'>): string[] {
  const { recognized_domain: domain, affected_agents: agents } = record;
  const state =
    record.status === 'active'
      ? `${domain} is recognised${record.effective_until ? ` until ${endOf(record)}` : ''}.`
      : `Recognition of ${domain} is withdrawn. Whatever rests on its agents or its grants is denied.`;
  return [state, `Registered agents in that domain: ${agents}.`];
}

export function describeRecognitions(page: Output<'listRecognitions'>): string[] {
  return describePage(page, {
    headers: ['DOMAIN', 'STATUS', 'SINCE', 'EXPIRES'],
    row: (item) => [
      item.recognized_domain,
      statusAt(item, Date.now()),
      formatTime(item.effective_from),
      endOf(item),
    ],
    empty: 'No recognition is recorded, so no domain is refused.',
  });
}
