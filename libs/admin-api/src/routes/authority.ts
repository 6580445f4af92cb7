import { EvaluationRequest } from '@handfast/arpa';
import {
  ChangeRecognition,
  EvaluateAuthority,
  GetExecutionReceipt,
  GetGrant,
  GrantRequest,
  IssuedGrant,
  ListGrants,
  ListRecognitions,
} from '@handfast/contracts';
import type { Route } from '../route.ts';

function grantRoute(
  change: string,
  summary: string,
): Route & { input: typeof GetGrant.request; output: typeof IssuedGrant } {
  const path = `/v1/authority/grants/{id}/${change}`;
  return { method: 'POST', path, summary, input: GetGrant.request, output: IssuedGrant };
}

export const AUTHORITY_ROUTES = {
  issueGrant: {
    method: 'POST',
    path: '/v1/authority/grants',
    summary: "Record a principal's grant to an agent, or delegate part of one.",
    input: GrantRequest,
    output: IssuedGrant,
  },
  listGrants: {
    method: 'GET',
    path: '/v1/authority/grants',
    summary: 'List grants, newest first.',
    roles: ['auditor'],
    input: ListGrants.request,
    output: ListGrants.reply,
  },
  getGrant: {
    method: 'GET',
    path: '/v1/authority/grants/{id}',
    summary: 'Show a grant.',
    roles: ['auditor'],
    input: GetGrant.request,
    output: IssuedGrant,
  },
  suspendGrant: grantRoute(
    'suspend',
    'Stop a grant, and all that derive from it, until it is restored.',
  ),
  restoreGrant: grantRoute('restore', "Lift a grant's suspension."),
  revokeGrant: grantRoute('revoke', 'End a grant, and all that derive from it, for good.'),
  evaluateAuthority: {
    method: 'POST',
    path: '/v1/authority/evaluate',
    summary: 'Ask whether an agent may act for a principal now, and get a signed receipt.',
    roles: ['auditor', 'publisher', 'reader'],
    input: EvaluationRequest,
    output: EvaluateAuthority.reply,
  },
  getExecutionReceipt: {
    method: 'GET',
    path: '/v1/authority/receipts/{taskId}',
    summary: 'Get the signed execution receipt of a task that has ended.',
    roles: ['auditor'],
    input: GetExecutionReceipt.request,
    output: GetExecutionReceipt.reply,
  },
  addRecognition: {
    method: 'POST',
    path: '/v1/recognitions/{domain}/add',
    summary: "Recognise a domain's agents and grants.",
    input: ChangeRecognition.request.pick({ domain: true, effective_until: true }),
    output: ChangeRecognition.reply,
  },
  withdrawRecognition: {
    method: 'POST',
    path: '/v1/recognitions/{domain}/withdraw',
    summary: "Deny whatever rests on a domain's agents and grants.",
    input: ChangeRecognition.request.pick({ domain: true }),
    output: ChangeRecognition.reply,
  },
  listRecognitions: {
    method: 'GET',
    path: '/v1/recognitions',
    summary: 'List the domains whose recognition is recorded.',
    roles: ['auditor'],
    input: ListRecognitions.request,
    output: ListRecognitions.reply,
  },
} as const satisfies Record<string, Route>;
