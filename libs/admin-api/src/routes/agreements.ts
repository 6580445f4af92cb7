import {
  AgentReference,
  AgreementName,
  AgreementTerms,
  CanCall,
  ConnectionId,
  DescribeAgreement,
  GetCallGrid,
  GridQuery,
  IfVersion,
  ListAgreements,
  ListTeams,
  PageRequest,
  PreviewAgreement,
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
    input: ListAgreements.request.omit({ owners: true }),
  }),
  showAgreement: forwardTo(DescribeAgreement, {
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
    input: byName.extend({ ...AgreementTerms.shape, ifVersion: IfVersion }),
    timeoutMs: SETTLING_TIMEOUT_MS,
  }),
  previewAgreement: forwardTo(PreviewAgreement, {
    method: 'POST',
    path: '/v1/agreements/{name}/preview',
    summary: 'Say what setting or removing an agreement would do. Nothing is changed.',
    roles: ['responder', 'auditor', 'owner'],
    input: PreviewAgreement.request.omit({ owners: true, onlyStops: true }),
    request: (input, _, { role }) => ({ ...input, onlyStops: role === 'responder' }),
    timeoutMs: PreviewAgreement.timeoutMs,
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
  listTeams: forwardTo(ListTeams, {
    method: 'GET',
    path: '/v1/teams',
    summary: 'List the owners of hosted agents, and the teams with which each has terms.',
    roles: ['auditor', 'owner'],
    input: PageRequest,
  }),
  showCallGrid: forwardTo(GetCallGrid, {
    method: 'GET',
    path: '/v1/who-may-call',
    summary: 'Show which hosted agents have terms to call which, a part at a time.',
    roles: ['auditor', 'owner'],
    input: GridQuery,
    timeoutMs: GetCallGrid.timeoutMs,
  }),
  canCall: forwardTo(CanCall, {
    method: 'GET',
    path: '/v1/can-call',
    summary: 'Say whether one agent may call another, and why.',
    roles: ['auditor', 'owner'],
    input: z.object({ from: AgentReference, to: AgentReference }),
    async request({ from, to, owners }, find) {
      const didOf = async (agent: string): Promise<string> =>
        owners ? find.didOrAsGiven(agent) : (await find.registrationOf(agent)).did;
      return { caller: await didOf(from), callee: await didOf(to), owners };
    },
  }),
} as const satisfies Record<string, Route>;
