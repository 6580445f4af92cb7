import { z } from 'zod';
import { Connection, ConnectionId, Grant } from './connections.ts';
import { Actor, type Contract, Empty } from './contract.ts';
import { CedarWarnings, GuardrailName } from './guardrails.ts';
import { Name } from './identity.ts';
import { Labels } from './labels.ts';
import { pageOf, PageRequest } from './paging.ts';

const DAY_SECONDS = 86_400;
/** A change renews or ends each of the agreement's connections before it is answered. */
export const SETTLING_TIMEOUT_MS = 600_000;

export const AgreementName = GuardrailName;

/** Hosted agents of one owner. All that is given must hold. */
export const Group = z.strictObject({
  owner: z
    .string('a group needs an owner, since any owner can give its agents any label')
    .pipe(Name),
  names: z.array(Name).min(1).max(1_000).optional(),
  labels: Labels.optional(),
});
export type Group = z.infer<typeof Group>;

export const AgreementTerms = z.object({
  agents: Group.describe('Who may be called.'),
  peers: Group.describe('Who may call.'),
  ...Grant.omit({ expiresAt: true }).shape,
  lifetimeSeconds: z
    .int()
    .min(2)
    .max(3_660 * DAY_SECONDS)
    .default(30 * DAY_SECONDS)
    .describe('Of each connection that is signed from it. The agreement itself does not expire.'),
});
export type AgreementTerms = z.infer<typeof AgreementTerms>;

export const AgreementRef = z.object({ name: z.string(), version: z.int() });
export type AgreementRef = z.infer<typeof AgreementRef>;

export const Agreement = AgreementRef.extend({
  ...AgreementTerms.shape,
  inForce: z.boolean(),
  setAt: z.string(),
  setBy: z.string().nullable(),
});
export type Agreement = z.infer<typeof Agreement>;

/** Ingress adds this to what an owner asks. */
const asOwner = { owners: z.array(z.string()).optional() };
const named = z.object({ name: AgreementName, ...asOwner });

export const SetAgreement = {
  subject: 'policy.v1.agreement.set',
  askedBy: ['ingress'],
  request: named.extend({ ...AgreementTerms.shape, actor: Actor }),
  reply: Agreement.extend({ warnings: CedarWarnings.describe('Likely slips.') }),
  timeoutMs: SETTLING_TIMEOUT_MS,
} satisfies Contract;

export const RemoveAgreement = {
  subject: 'policy.v1.agreement.remove',
  askedBy: ['ingress'],
  /** With `onlyStops`, it is refused if another agreement could take its place. */
  request: named.extend({ actor: Actor, onlyStops: z.boolean().optional() }),
  reply: Agreement,
  timeoutMs: SETTLING_TIMEOUT_MS,
} satisfies Contract;

export const GetAgreement = {
  subject: 'policy.v1.agreement.get',
  askedBy: ['ingress'],
  request: named,
  reply: Agreement.extend({
    connections: z.int().describe('How many pairs of agents hold a connection under it.'),
  }),
} satisfies Contract;

export const ListAgreements = {
  subject: 'policy.v1.agreement.list',
  askedBy: ['ingress'],
  request: PageRequest.extend(asOwner),
  reply: pageOf(Agreement),
} satisfies Contract;

/** Returns once the agent's connections are those that its labels now give it. */
export const SettleAgent = {
  subject: 'policy.v1.agreement.settle-agent',
  askedBy: ['ingress'],
  request: z.object({ did: z.string(), actor: Actor }),
  reply: Empty,
  timeoutMs: SETTLING_TIMEOUT_MS,
} satisfies Contract;

/** Lifts what has stopped the connection's two agents, so that agreements apply to them again. */
export const ReinstateConnection = {
  subject: 'policy.v1.connection.reinstate',
  askedBy: ['ingress'],
  request: z.object({ connectionId: ConnectionId, actor: Actor }),
  reply: Connection,
} satisfies Contract;

/** Signs nothing and records nothing. */
export const CanCall = {
  subject: 'policy.v1.access.foresee',
  askedBy: ['ingress'],
  request: z.object({ caller: z.string(), callee: z.string() }),
  reply: z.object({
    allowed: z.boolean().describe('Each message is still judged by the terms and guardrails.'),
    reason: z
      .string()
      .describe('`connection`, `agreement`, `pair_stopped`, `agreement_unusable` or a refusal.'),
    explanation: z.string(),
    connectionId: z.string().nullable().describe('Null if none has been signed yet.'),
    agreement: z.string().nullable(),
  }),
  timeoutMs: 30_000,
} satisfies Contract;
