import { z } from 'zod';
import { Role } from './api-keys.ts';
import { Actor, type Contract, Empty } from './contract.ts';
import { Name } from './identity.ts';
import { pageOf, PageRequest } from './paging.ts';

/** The roles that a person can sign in with. */
export const PersonRole = Role.extract(['admin', 'auditor', 'responder', 'approver', 'owner']);
export type PersonRole = z.infer<typeof PersonRole>;

export const Standing = z.object({
  roles: z.array(PersonRole),
  owners: z.array(z.string()).describe('The owners whose agents the role owner reaches.'),
});
export type Standing = z.infer<typeof Standing>;

export const SessionId = z.string().trim().toLowerCase().min(1).max(64);

export const SessionStart = Standing.extend({
  id: z.string(),
  linkedBy: z.string().nullable().describe('Who made its sign-in link. Null for OpenID Connect.'),
  expiresAt: z.string(),
});
export type SessionStart = z.infer<typeof SessionStart>;

export const Session = SessionStart.extend({
  actor: z.string().describe('The name under which its actions are recorded.'),
  name: z.string(),
  startedAt: z.string(),
  ended: z.boolean(),
});
export type Session = z.infer<typeof Session>;

/** `token` is the cookie's value. Only its digest is stored. */
export const OpenedSession = z.object({ token: z.string(), expiresAt: z.string() });
export type OpenedSession = z.infer<typeof OpenedSession>;

export const LinkOptions = z.object({
  role: PersonRole.default('admin'),
  owner: Name.optional().describe('For the role owner.'),
});

export const CreateSignInLink = {
  subject: 'identity.v1.sign-in.create-link',
  askedBy: ['ingress'],
  request: LinkOptions.extend({ actor: Actor }),
  reply: z.object({ code: z.string(), expiresAt: z.string() }),
} satisfies Contract;

export const RedeemSignInLink = {
  subject: 'identity.v1.sign-in.redeem-link',
  askedBy: ['ingress'],
  request: z.object({ code: z.string().trim().max(2048) }),
  reply: OpenedSession,
} satisfies Contract;

export const GetSignInMethods = {
  subject: 'identity.v1.sign-in.methods',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({ oidc: z.boolean() }),
} satisfies Contract;

/** The provider is asked for its metadata, its keys, tokens and perhaps the person's claims. */
const timeoutMs = 45_000;

/** The browser goes to `url`, and keeps `attempt` until it comes back. */
export const BeginSignIn = {
  subject: 'identity.v1.sign-in.begin',
  askedBy: ['ingress'],
  request: z.object({
    redirectUri: z.string(),
    returnTo: z.string(),
    asAnother: z.boolean().default(false),
  }),
  reply: z.object({ url: z.string(), attempt: z.string() }),
  timeoutMs,
} satisfies Contract;

/** Fails with `not_permitted` for a person who is in no group that has a role. */
export const FinishSignIn = {
  subject: 'identity.v1.sign-in.finish',
  askedBy: ['ingress'],
  request: z.object({ callbackUrl: z.string(), attempt: z.string() }),
  reply: OpenedSession.extend({ returnTo: z.string() }),
  timeoutMs,
} satisfies Contract;

/** Gives the session only if the token is genuine, and it has neither expired nor been ended. */
export const CheckSession = {
  subject: 'identity.v1.session.check',
  askedBy: ['ingress'],
  request: z.object({ token: z.string() }),
  reply: z.object({ session: Session.nullable() }),
} satisfies Contract;

export const EndSession = {
  subject: 'identity.v1.session.end',
  askedBy: ['ingress'],
  request: z.object({ id: SessionId, actor: Actor }),
  reply: Session,
} satisfies Contract;

export const ListSessions = {
  subject: 'identity.v1.session.list',
  askedBy: ['ingress'],
  request: PageRequest,
  reply: pageOf(Session),
} satisfies Contract;

/** The roles of a key, or of the sessions that a person had open at a time, by default now. */
export const GetRoles = {
  subject: 'identity.v1.actor.roles',
  askedBy: ['policy'],
  request: z.object({ actor: Actor, at: z.string().optional() }),
  reply: z.object({ roles: z.array(Role) }),
} satisfies Contract;
