import { Did, Obligation, Scope, ScopeSelection } from '@handfast/arp';
import { ConnectionStatus } from '@handfast/decision';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { CedarWarnings } from './guardrails.ts';
import { CedarSource } from './guardrails.ts';
import { Among, pageOf, PageRequest } from './paging.ts';

export const ConnectionId = z.string().trim().min(1).max(128);

/**
 * `hosted`: both agents are here. `remote`: one is elsewhere, and both owners signed. `local`: our
 * own record that a hosted agent may call out, which admits no token.
 */
export const ConnectionKind = z.enum(['hosted', 'remote', 'local']);
export type ConnectionKind = z.infer<typeof ConnectionKind>;

/** Who acted: an owner on this gateway, or the other party. */
export const Side = z.enum(['owner', 'partner']);
export type Side = z.infer<typeof Side>;

export const Renew = z.enum(['auto', 'manual']);
export type Renew = z.infer<typeof Renew>;

export const OverlapSeconds = z
  .int()
  .min(0)
  .max(90 * 86_400)
  .describe('How long the old bearer goes on working, under the new terms and until it expires.');

/** What an owner has said of a line's renewals. */
export const Renewal = z.object({ renew: Renew, overlapSeconds: OverlapSeconds.default(0) });
export type Renewal = z.infer<typeof Renewal>;

/** An offer to renew a connection that has ended is `expired`, with this reason. */
export const OVERTAKEN = 'overtaken';

const ShownStatus = z.enum([...ConnectionStatus.options, 'declined', 'expired']);

export const Connection = z.object({
  connectionId: z.string(),
  status: ShownStatus,
  kind: ConnectionKind,
  subject: z.string().describe('The agent that may be called.'),
  audience: z.string().describe('The agent that may call it.'),
  issuer: z.string().describe("The subject's owner."),
  countersigner: z.string().nullable().describe("The audience's owner, once it has accepted."),
  partner: z.string().nullable().describe('The agent that is not hosted here.'),
  purpose: z.string(),
  scopes: z.array(ScopeSelection),
  policies: z.array(z.string()),
  obligations: z.array(Obligation),
  expires: z.string(),
  createdAt: z.string(),
  replaces: z.string().nullable(),
  agreement: z.string().nullable().describe('The agreement from which it was signed.'),
  line: z.string().describe('The first of the connections that this one renews, or else itself.'),
  replacedBy: z.string().nullable(),
  overlapUntil: z.string().nullable().describe('Until when its bearer works, though replaced.'),
  bearerRetiredAt: z.string().nullable().describe('From when a rotation has stopped its bearer.'),
  unconfirmedOwner: z
    .object({ did: z.string(), fingerprint: z.string().nullable() })
    .nullable()
    .describe("A new key of the partner's owner, for which the old one has not vouched."),
  renew: Renew,
  overlapSeconds: z.int().describe('That of its automatic renewals. With 0, until it expires.'),
  renewsAt: z.string().nullable().describe('When this gateway will renew it, or offer to.'),
  suspendedBy: z.array(Side),
  reason: z.string().nullable().describe('Why it was ended.'),
  endedAt: z.string().nullable().describe('When it was revoked, declined or replaced.'),
  isUnconfirmed: z
    .boolean()
    .describe("It was accepted here, and the callee's gateway has not put it in force."),
  barredAgent: z
    .object({ did: z.string(), status: z.string() })
    .optional()
    .describe(
      'When an active one is listed or shown: an agent whose status, restrictions or grants refuse its calls.',
    ),
  ownKeyHolders: z
    .array(z.string())
    .optional()
    .describe(
      'When it is listed or shown, or its renewal is set: the agents here for whose owners the gateway cannot sign, so that it cannot renew itself. Absent while the identity service does not answer.',
    ),
  partnerInformed: z
    .boolean()
    .nullable()
    .describe(
      "Whether the partner's gateway has acknowledged our last change. Null if it has none.",
    ),
});
export type Connection = z.infer<typeof Connection>;

export const PlainTerms = z.object({
  consent: z.array(z.string()).describe('What the scopes and obligations mean, in plain words.'),
  risk: Scope.shape.risk
    .nullable()
    .describe('The highest among the scopes that `consent` covers. Null if one is unknown here.'),
  hasOtherRules: z
    .boolean()
    .describe("Whether there is Cedar that `consent` omits, or gives in the proposer's words."),
});
export type PlainTerms = z.infer<typeof PlainTerms>;

export const Grant = z.object({
  purpose: z.string().trim().min(1).max(500).optional(),
  scopes: z.array(ScopeSelection).max(64).default([]),
  policy: CedarSource.optional().describe("The owner's own Cedar."),
  obligations: z.array(Obligation).max(64).default([]),
  expiresAt: z.iso.datetime({ offset: true }).optional().describe('In 30 days, if left out.'),
});
export type Grant = z.infer<typeof Grant>;

export const IfEarlier = z
  .int()
  .min(0)
  .optional()
  .describe(
    'Refuse unless just this many connections in this direction between the two agents have ever been accepted.',
  );

/** Lets a hosted agent call a peer that signs nothing. The peer must have been registered. */
export const ConnectPeer = {
  subject: 'policy.v1.connection.connect-peer',
  askedBy: [],
  /** The connection that it `follows` ends. Unless `afresh`, it gives what the grant leaves out. */
  request: Grant.extend({
    agent: Did,
    peer: Did,
    follows: z.string().optional(),
    afresh: z.boolean().optional(),
    ifEarlier: IfEarlier,
    actor: Actor,
  }),
  reply: Connection.extend({ warnings: CedarWarnings }),
  timeoutMs: 30_000,
} satisfies Contract;

export const ConnectionChange = z.enum(['suspend', 'resume', 'revoke', 'prune']);
export type ConnectionChange = z.infer<typeof ConnectionChange>;

export const ChangeConnection = {
  subject: 'policy.v1.connection.change',
  askedBy: ['ingress'],
  request: z.object({ connectionId: ConnectionId, change: ConnectionChange, actor: Actor }),
  reply: Connection,
} satisfies Contract;

export const GetConnection = {
  subject: 'policy.v1.connection.get',
  askedBy: ['ingress'],
  request: z.object({ connectionId: ConnectionId }),
  reply: Connection.extend({
    ...PlainTerms.shape,
    suspendedByAdmin: z.boolean().default(false).describe('If so, only an admin can resume it.'),
    endedBy: Side.nullable(),
    partnerProblem: z.string().nullable().describe('Why the partner has not been informed yet.'),
  }),
} satisfies Contract;

export const ConnectionQuery = PageRequest.extend({
  agent: z.string().trim().min(1).max(600).optional().describe('Either of the two agents.'),
  caller: z.string().trim().min(1).max(600).optional().describe('The agent that may call.'),
  callee: z.string().trim().min(1).max(600).optional().describe('The agent that may be called.'),
  search: z
    .string()
    .trim()
    .min(1)
    .max(600)
    .optional()
    .describe("Part of either agent's DID, of the purpose or of the id."),
  agreement: z
    .string()
    .trim()
    .toLowerCase()
    .min(1)
    .max(600)
    .optional()
    .describe('The agreement from which it was signed.'),
  line: ConnectionId.optional().describe(
    "Only this connection's line, and the renewals offered in it.",
  ),
  withoutReplaced: z
    .union([z.boolean(), z.stringbool()])
    .optional()
    .describe('Leave out those that a renewal has replaced.'),
  status: ShownStatus.optional(),
  expiresBefore: z.iso
    .datetime({ offset: true })
    .optional()
    .describe('Only those that have not ended, and will expire before this time, soonest first.'),
});

export const ListConnections = {
  subject: 'policy.v1.connection.list',
  askedBy: ['ingress'],
  request: ConnectionQuery.extend(Among.shape),
  reply: pageOf(Connection),
} satisfies Contract;

export const DiscloseBearer = {
  subject: 'policy.v1.bearer.disclose',
  askedBy: ['ingress'],
  request: z.object({ connectionId: ConnectionId, actor: Actor }),
  reply: Connection.extend({ bearer: z.string() }),
} satisfies Contract;

/** A hosted agent's `revocations.json`. */
export const GetRevocations = {
  subject: 'policy.v1.revocations.get',
  askedBy: ['ingress'],
  request: z.object({ did: z.string() }),
  reply: z.object({ body: z.string() }),
} satisfies Contract;
