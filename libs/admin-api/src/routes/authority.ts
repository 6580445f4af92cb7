import { EvaluationRequest } from '@handfast/arpa';
import {
  ChangeGrant,
  ChangeRecognition,
  EvaluateAuthority,
  GetExecutionReceipt,
  GetGrant,
  GrantRequest,
  IssueGrant,
  ListGrants,
  ListRecognitions,
  type RequestOf,
} from '@handfast/contracts';
import { type Forwarded, forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

function grantRoute(
  change: string,
  status: RequestOf<typeof ChangeGrant>['status'],
  summary: string,
): Forwarded<typeof GetGrant.request, typeof ChangeGrant> {
  return forwardTo(ChangeGrant, {
    method: 'POST',
    path: `/v1/authority/grants/{id}/${change}`,
    summary,
    roles: status === 'active' ? [] : ['responder'],
    input: GetGrant.request,
    request: (input) => ({ ...input, status }),
  });
}

export const AUTHORITY_ROUTES = {
  issueGrant: forwardTo(IssueGrant, {
    method: 'POST',
    path: '/v1/authority/grants',
    summary: "Record a principal's grant to an agent, or delegate part of one.",
    input: GrantRequest,
  }),
  listGrants: forwardTo(ListGrants, {
    method: 'GET',
    path: '/v1/authority/grants',
    summary: 'List grants, newest first.',
    roles: ['auditor'],
    input: ListGrants.request,
  }),
  getGrant: forwardTo(GetGrant, {
    method: 'GET',
    path: '/v1/authority/grants/{id}',
    summary: 'Show a grant.',
    roles: ['auditor'],
    input: GetGrant.request,
  }),
  suspendGrant: grantRoute(
    'suspend',
    'suspended',
    'Stop a grant, and all that derive from it, until it is restored.',
  ),
  restoreGrant: grantRoute('restore', 'active', "Lift a grant's suspension."),
  revokeGrant: grantRoute(
    'revoke',
    'revoked',
    'End a grant, and all that derive from it, for good.',
  ),
  evaluateAuthority: forwardTo(EvaluateAuthority, {
    method: 'POST',
    path: '/v1/authority/evaluate',
    summary: 'Ask whether an agent may act for a principal now, and get a signed receipt.',
    roles: ['auditor', 'publisher', 'reader'],
    input: EvaluationRequest,
    request: ({ actor: _, ...sent }, find, viewer) => find.evaluationOf(sent, viewer),
  }),
  getExecutionReceipt: forwardTo(GetExecutionReceipt, {
    method: 'GET',
    path: '/v1/authority/receipts/{taskId}',
    summary: 'Get the signed execution receipt of a task that has ended.',
    roles: ['auditor'],
    input: GetExecutionReceipt.request,
  }),
  addRecognition: forwardTo(ChangeRecognition, {
    method: 'POST',
    path: '/v1/recognitions/{domain}/add',
    summary: "Recognise a domain's agents and grants.",
    input: ChangeRecognition.request.pick({ domain: true, effective_until: true }),
    request: (input) => ({ ...input, status: 'active' as const }),
  }),
  withdrawRecognition: forwardTo(ChangeRecognition, {
    method: 'POST',
    path: '/v1/recognitions/{domain}/withdraw',
    summary: "Deny whatever rests on a domain's agents and grants.",
    roles: ['responder'],
    input: ChangeRecognition.request.pick({ domain: true }),
    request: (input) => ({ ...input, status: 'withdrawn' as const }),
  }),
  listRecognitions: forwardTo(ListRecognitions, {
    method: 'GET',
    path: '/v1/recognitions',
    summary: 'List the domains whose recognition is recorded.',
    roles: ['auditor'],
    input: ListRecognitions.request,
  }),
} as const satisfies Record<string, Route>;
