import {
  AgentReference,
  AnswerApproval,
  GetApproval,
  GetGuardrail,
  GetScope,
  GetUsage,
  GuardrailName,
  ImportScopes,
  ListApprovals,
  ListGuardrails,
  ListNotifications,
  ListScopes,
  PageRequest,
  RemoveGuardrail,
  RemoveScope,
  SetGuardrail,
  ValidatePolicy,
} from '@handfast/contracts';
import { z } from 'zod';
import { checkedFilter, forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const byName = z.object({ name: GuardrailName });
const byAgent = { agent: AgentReference.optional() };

export const RULE_ROUTES = {
  listGuardrails: forwardTo(ListGuardrails, {
    method: 'GET',
    path: '/v1/guardrails',
    summary: 'List the guardrails in force, or those that apply to one agent.',
    roles: ['auditor'],
    input: ListGuardrails.request.omit({ name: true }).extend(byAgent),
    request: (input, find) => find.withDid(input),
  }),
  showGuardrail: forwardTo(GetGuardrail, {
    method: 'GET',
    path: '/v1/guardrails/{name}',
    summary: 'Show the latest version of a guardrail, or an earlier one.',
    roles: ['auditor'],
    input: GetGuardrail.request,
  }),
  listGuardrailVersions: forwardTo(ListGuardrails, {
    method: 'GET',
    path: '/v1/guardrails/{name}/versions',
    summary: "List a guardrail's versions, newest first.",
    roles: ['auditor'],
    input: PageRequest.extend(byName.shape),
  }),
  setGuardrail: forwardTo(SetGuardrail, {
    method: 'POST',
    path: '/v1/guardrails/{name}',
    summary: 'Put a new version of a guardrail in force.',
    input: SetGuardrail.request.omit({ actor: true }).extend({
      agent: AgentReference.nullish().describe(
        'Null for all agents. Left out, it stays as it was.',
      ),
    }),
    request: (input, find) => find.withDid(input),
  }),
  removeGuardrail: forwardTo(RemoveGuardrail, {
    method: 'POST',
    path: '/v1/guardrails/{name}/remove',
    summary: 'Take a guardrail out of force. Its versions are kept.',
    input: byName,
  }),
  validatePolicy: forwardTo(ValidatePolicy, {
    method: 'POST',
    path: '/v1/policies/validate',
    summary:
      'Find the errors and warnings in Cedar text, with their lines and columns. Nothing is stored.',
    roles: ['auditor', 'owner'],
    input: ValidatePolicy.request,
  }),
  listScopes: forwardTo(ListScopes, {
    method: 'GET',
    path: '/v1/scopes',
    summary: 'List the scopes that can be granted, with a schema of their parameters.',
    roles: ['auditor', 'owner'],
    input: ListScopes.request,
  }),
  showScope: forwardTo(GetScope, {
    method: 'GET',
    path: '/v1/scopes/{id}',
    summary: 'Show a scope.',
    roles: ['auditor', 'owner'],
    input: GetScope.request,
  }),
  importScopes: forwardTo(ImportScopes, {
    method: 'POST',
    path: '/v1/scopes',
    summary: "Add or replace the scopes of a catalog in ARP's format.",
    input: ImportScopes.request.omit({ actor: true }),
  }),
  removeScope: forwardTo(RemoveScope, {
    method: 'POST',
    path: '/v1/scopes/{id}/remove',
    summary: 'Remove an imported scope. Terms that have been signed stay as they are.',
    input: GetScope.request,
  }),
  listApprovals: forwardTo(ListApprovals, {
    method: 'GET',
    path: '/v1/approvals',
    summary: "List the calls that were held for an owner's approval, newest first.",
    roles: ['auditor', 'approver', 'owner'],
    input: ListApprovals.request.omit({ among: true }).extend(byAgent),
    request: checkedFilter,
  }),
  showApproval: forwardTo(GetApproval, {
    method: 'GET',
    path: '/v1/approvals/{id}',
    summary: 'Show a held call, with its message.',
    roles: ['auditor', 'approver', 'owner'],
    input: GetApproval.request,
  }),
  approveCall: forwardTo(AnswerApproval, {
    method: 'POST',
    path: '/v1/approvals/{id}/approve',
    summary: 'Let a held call be delivered.',
    roles: ['approver', 'owner'],
    input: GetApproval.request,
    request: (input) => ({ ...input, outcome: 'approved' as const }),
  }),
  refuseCall: forwardTo(AnswerApproval, {
    method: 'POST',
    path: '/v1/approvals/{id}/refuse',
    summary: 'Reject a held call.',
    roles: ['responder', 'approver', 'owner'],
    input: GetApproval.request,
    request: (input) => ({ ...input, outcome: 'refused' as const }),
  }),
  listNotifications: forwardTo(ListNotifications, {
    method: 'GET',
    path: '/v1/notifications',
    summary: 'List the calls of which the terms say that the owner is told, newest first.',
    roles: ['auditor', 'owner'],
    input: ListNotifications.request.omit({ among: true }).extend(byAgent),
    request: checkedFilter,
  }),
  connectionUsage: forwardTo(GetUsage, {
    method: 'GET',
    path: '/v1/connections/{connectionId}/usage',
    summary: 'Show how much of its quotas a connection has used.',
    roles: ['auditor', 'owner'],
    input: GetUsage.request,
  }),
} as const satisfies Record<string, Route>;
