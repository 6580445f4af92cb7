import { z } from 'zod';
import { Connection, ConnectionId, Grant, PlainTerms } from './connections.ts';
import { Actor, type Contract, Empty } from './contract.ts';
import { CedarWarnings, GuardrailName, IfVersion } from './guardrails.ts';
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
export const AsOwners = z.object({ owners: z.array(z.string()).optional() });
const named = AsOwners.extend({ name: AgreementName });

/** Some agents. For an owner, another's is counted and named only once it has dealt with theirs. */
export const Roster = z.object({
  count: z.int(),
  names: z.array(z.string()).describe('The first few.'),
});
export type Roster = z.infer<typeof Roster>;

export const SetAgreement = {
  subject: 'policy.v1.agreement.set',
  askedBy: ['ingress'],
  request: named.extend({ ...AgreementTerms.shape, ifVersion: IfVersion, actor: Actor }),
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
  reply: Agreement,
} satisfies Contract;

export const DescribeAgreement = {
  subject: 'policy.v1.agreement.describe',
  askedBy: ['ingress'],
  request: named,
  reply: Agreement.extend({
    connections: z.int().describe('How many pairs of agents hold a connection under it.'),
    callers: Roster,
    callees: Roster,
    partlySeen: z
      .array(z.string())
      .describe('Teams whose agents the asker is told of only once they have dealt with its own.'),
    plain: PlainTerms.nullable().describe('Null if its terms can no longer be signed.'),
    limits: z.array(z.string()).describe('Each of its obligations, in words.'),
  }),
} satisfies Contract;

const GroupChange = z.object({ after: Roster, joining: Roster, leaving: Roster });

export const AgreementEffect = z.object({
  callers: GroupChange,
  callees: GroupChange,
  pairs: z
    .array(
      z.object({
        from: z.string().nullable().describe('The agreement that applies to them now.'),
        to: z.string().nullable().describe('The one that would.'),
        count: z.int(),
        connected: z.int().describe('Those that hold a connection under `from`.'),
      }),
    )
    .describe(
      'The pairs that it covers or would cover, but for those of `exempt`. A warning says if it is cut short.',
    ),
  exempt: z.int().describe('Pairs that have a connection of their own, or have been stopped.'),
  observed: Roster.describe('Those of its present callees that take calls with no terms.'),
  plain: PlainTerms.nullable(),
  warnings: z.array(z.string()),
});
export type AgreementEffect = z.infer<typeof AgreementEffect>;

/** Refuses what the change itself would refuse, and changes nothing. */
export const PreviewAgreement = {
  subject: 'policy.v1.agreement.preview',
  askedBy: ['ingress'],
  request: named.extend({
    terms: AgreementTerms.optional().describe('Left out, the change is its removal.'),
    ifVersion: IfVersion,
    onlyStops: z.boolean().optional(),
  }),
  reply: AgreementEffect,
  timeoutMs: 60_000,
} satisfies Contract;

export const ListAgreements = {
  subject: 'policy.v1.agreement.list',
  askedBy: ['ingress'],
  request: PageRequest.extend(AsOwners.shape).extend({
    search: z
      .string()
      .trim()
      .toLowerCase()
      .max(253)
      .optional()
      .describe("Part of its name, or of either team's."),
  }),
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
  request: AsOwners.extend({ caller: z.string(), callee: z.string() }),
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
