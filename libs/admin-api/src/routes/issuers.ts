import {
  AddIdentity,
  AgentReference,
  GetIssuer,
  IssuedSubject,
  ListIdentities,
  ListIssuers,
  Name,
  PageRequest,
  RemoveIdentity,
  RemoveIssuer,
  SetIssuer,
} from '@handfast/contracts';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const Identity = IssuedSubject.extend({ agent: AgentReference });

export const ISSUER_ROUTES = {
  listIssuers: forwardTo(ListIssuers, {
    method: 'GET',
    path: '/v1/issuers',
    summary: 'List the issuers whose tokens are accepted.',
    roles: ['auditor', 'owner'],
    input: PageRequest,
  }),
  showIssuer: forwardTo(GetIssuer, {
    method: 'GET',
    path: '/v1/issuers/{name}',
    summary: 'Show an issuer, without its bearer.',
    roles: ['auditor', 'owner'],
    input: GetIssuer.request,
  }),
  setIssuer: forwardTo(SetIssuer, {
    method: 'POST',
    path: '/v1/issuers/{name}',
    summary: 'Add or change an issuer. What is left out is kept, and null removes it.',
    input: SetIssuer.request.omit({ actor: true }),
  }),
  removeIssuer: forwardTo(RemoveIssuer, {
    method: 'POST',
    path: '/v1/issuers/{name}/remove',
    summary: 'Remove an issuer with its identities, and stop their calls.',
    roles: ['responder'],
    input: GetIssuer.request,
  }),
  listIdentities: forwardTo(ListIdentities, {
    method: 'GET',
    path: '/v1/identities',
    summary: 'List the subjects that stand for hosted agents.',
    roles: ['auditor', 'owner'],
    input: PageRequest.extend({ agent: AgentReference.optional(), issuer: Name.optional() }),
    request: (input, find) => find.withDid(input),
  }),
  addIdentity: forwardTo(AddIdentity, {
    method: 'POST',
    path: '/v1/agents/{agent}/identities',
    summary: "Let the tokens of one subject make an agent's calls.",
    roles: ['owner'],
    input: Identity,
    async request(input, find, { role }) {
      const { did, name, owner } = await find.hosted(input.agent);
      const asOwner = role === 'admin' ? undefined : owner.name;
      return { ...input, agent: did, agentName: name, asOwner };
    },
  }),
  removeIdentity: forwardTo(RemoveIdentity, {
    method: 'POST',
    path: '/v1/agents/{agent}/identities/remove',
    summary: 'Take a subject from an agent, and stop its calls.',
    roles: ['responder', 'owner'],
    input: Identity,
    request: (input, find) => find.withDid(input),
  }),
} as const satisfies Record<string, Route>;
