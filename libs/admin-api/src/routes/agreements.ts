import {
  AgentReference,
  AgreementName,
  AgreementTerms,
  CanCall,
  ConnectionId,
  GetAgreement,
  ListAgreements,
  PageRequest,
  ReinstateConnection,
  RemoveAgreement,
  SetAgreement,
  SETTLING_TIMEOUT_MS,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const byName = z.object({ name: AgreementName });

export const AGREEMENT_ROUTES = {
  listAgreements: forwardTo(ListAgreements, {
    method: 'GET',
    path: '/v1/agreements',
    summary: 'List the agreements in force, by name.',
    roles: ['auditor', 'owner'],
    input: PageRequest,
  }),
  showAgreement: forwardTo(GetAgreement, {
    method: 'GET',
    path: '/v1/agreements/{name}',
    summary: 'Show an agreement.',
    roles: ['auditor', 'owner'],
    input: byName,
  }),
  setAgreement: forwardTo(SetAgreement, {
    method: 'POST',
    path: '/v1/agreements/{name}',
    summary: 'Give one group of agents terms with another. A change renews its connections.',
    roles: ['owner'],
    input: byName.extend(AgreementTerms.shape),
    timeoutMs: SETTLING_TIMEOUT_MS,
  }),
  removeAgreement: forwardTo(RemoveAgreement, {
    method: 'POST',
    path: '/v1/agreements/{name}/remove',
    summary: 'Remove an agreement, and stop the calls that rest on it.',
    roles: ['responder', 'owner'],
    input: byName,
    request: (input, _, { role }) => ({ ...input, onlyStops: role === 'responder' }),
    timeoutMs: SETTLING_TIMEOUT_MS,
  }),
  reinstateConnection: forwardTo(ReinstateConnection, {
    method: 'POST',
    path: '/v1/connections/{connectionId}/reinstate',
    summary: "Let agreements apply again to a stopped connection's two agents.",
    roles: ['owner'],
    input: z.object({ connectionId: ConnectionId }),
  }),
  canCall: forwardTo(CanCall, {
    method: 'GET',
    path: '/v1/can-call',
    summary: 'Say whether one agent may call another, and why.',
    roles: ['auditor', 'owner'],
    input: z.object({ from: AgentReference, to: AgentReference }),
    request: async ({ from, to }, find) => ({
      caller: (await find.registrationOf(from)).did,
      callee: (await find.registrationOf(to)).did,
    }),
  }),
} as const satisfies Record<string, Route>;
