// Those whose JWTs name a workload or an end user, and the subjects that stand for hosted agents.
import { isObject } from '@handfast/a2a';
import { type HandfastError, invalidRequest } from '@handfast/errors';
import { tryParseJson } from '@handfast/json';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { Name } from './identity.ts';
import { Among, pageOf, PageRequest } from './paging.ts';
import { WorkloadProof } from './proofs.ts';
import { Credential, MAX_PEM_LENGTH, UpstreamUrl, Warnings } from './reach.ts';

export const MAX_JWKS_LENGTH = 256 * 1024;

/** OpenID Connect bounds `sub` at 255 characters. */
export const SUBJECT = /^[^\p{Cc}\p{Cs}]{1,255}$/u;
const Line = z.string().trim().regex(SUBJECT, 'expected one line of up to 255 characters');

const Jwks = z.object({ keys: z.array(z.record(z.string(), z.unknown())) });
export type Jwks = z.infer<typeof Jwks>;

/** The public keys that sign JWTs. A SPIFFE bundle marks them `jwt-svid`, beside its X.509 ones. */
export function readJwks(text: string): Jwks {
  const invalid = (fault: string): HandfastError => invalidRequest(`The key set ${fault}.`);
  const { keys } = Jwks.refine(isObject).safeParse(tryParseJson(text.trim())).data ?? {};
  if (!keys) throw invalid('is not a JWKS, which is JSON of the form {"keys": [...]}');
  if (keys.some((key) => 'd' in key || 'k' in key || 'priv' in key))
    throw invalid('holds a private or shared key. Give only public keys');
  const signing = keys.filter(({ use = 'sig' }) => use === 'sig' || use === 'jwt-svid');
  if (signing.length === 0) throw invalid('holds no key for signatures');
  return { keys: signing.map((key) => ({ ...key, use: 'sig' })) };
}

export const TokenPurpose = z.enum(['workloads', 'users']);
export type TokenPurpose = z.infer<typeof TokenPurpose>;

/** Which tokens are an issuer's, and what they may stand for. */
export const IssuerTerms = z.object({
  name: z.string(),
  issuer: z.string(),
  audience: z.string(),
  for: TokenPurpose,
  owners: z.record(z.string(), z.array(z.string())),
  groupsClaim: z.string(),
});
export type IssuerTerms = z.infer<typeof IssuerTerms>;

/** Where an issuer's keys are. With neither `jwks` nor `jwksUrl`, discovery finds them. */
export interface KeySource {
  jwks: Jwks | null;
  jwksUrl: string | null;
  ca: string | null;
  sealedBearer: string | null;
}

export const Issuer = IssuerTerms.extend({
  jwks: Jwks.nullable(),
  jwksUrl: z.string().nullable(),
  ca: z.string().nullable(),
  hasBearer: z.boolean(),
  fromSettings: z.boolean().describe('Each start sets its issuer, audience and keys again.'),
  setAt: z.string(),
  setBy: z.string().nullable(),
});
export type Issuer = z.infer<typeof Issuer>;

/** What is left out is kept, and null removes it. */
export const IssuerOptions = z
  .object({
    issuer: Line.describe("Its tokens' `iss`, exactly. For SPIFFE, `spiffe://TRUST-DOMAIN`."),
    audience: Line.describe("What a token's `aud` must hold."),
    for: TokenPurpose.describe('By default, workloads. It cannot change.'),
    jwks: z.string().max(MAX_JWKS_LENGTH).nullable().describe('The text of a JWKS file.'),
    jwksUrl: UpstreamUrl.nullable(),
    ca: z.string().min(1).max(MAX_PEM_LENGTH).nullable().describe('Trusted for its keys (PEM).'),
    bearer: Credential.nullable().describe('Shown when its keys are fetched.'),
    owners: z
      .record(Name, z.array(Line).max(100))
      .refine((owners) => Object.keys(owners).length <= 1_000, 'at most 1,000 owners')
      .describe('The subjects that each owner may map. `*` stands for any text.'),
    groupsClaim: Line.describe("The claim that holds a user's groups. By default, `groups`."),
  })
  .partial();
export type IssuerOptions = z.infer<typeof IssuerOptions>;

export const SetIssuer = {
  subject: 'policy.v1.issuer.set',
  askedBy: ['ingress'],
  request: IssuerOptions.extend({
    name: Name,
    ifSetAt: z
      .string()
      .nullish()
      .describe('Refuse unless this is its `setAt`. Null: unless it is new.'),
    dryRun: z.boolean().optional().describe('Give the warnings, and change nothing.'),
    actor: Actor,
  }),
  reply: Issuer.extend({ warnings: Warnings }),
  timeoutMs: 20_000,
} satisfies Contract;

export const RemoveIssuer = {
  subject: 'policy.v1.issuer.remove',
  askedBy: ['ingress'],
  request: z.object({ name: Name, actor: Actor }),
  reply: Issuer,
} satisfies Contract;

export const GetIssuer = {
  subject: 'policy.v1.issuer.get',
  askedBy: ['ingress'],
  request: z.object({ name: Name }),
  reply: Issuer,
} satisfies Contract;

export const ListIssuers = {
  subject: 'policy.v1.issuer.list',
  askedBy: ['ingress'],
  request: PageRequest,
  reply: pageOf(Issuer),
} satisfies Contract;

export const IssuedSubject = z.object({ issuer: Name, subject: Line });
export type IssuedSubject = z.infer<typeof IssuedSubject>;

export const WorkloadIdentity = IssuedSubject.extend({ agent: z.string(), agentName: z.string() });
export type WorkloadIdentity = z.infer<typeof WorkloadIdentity>;

export const AddIdentity = {
  subject: 'policy.v1.identity.add',
  askedBy: ['ingress'],
  /** `asOwner` is given when an owner asks, who may map only what the issuer gives it. */
  request: WorkloadIdentity.extend({ asOwner: z.string().optional(), actor: Actor }),
  reply: WorkloadIdentity,
} satisfies Contract;

export const RemoveIdentity = {
  subject: 'policy.v1.identity.remove',
  askedBy: ['ingress'],
  request: IssuedSubject.extend({ agent: z.string(), actor: Actor }),
  reply: WorkloadIdentity,
} satisfies Contract;

export const ListIdentities = {
  subject: 'policy.v1.identity.list',
  askedBy: ['ingress'],
  request: PageRequest.extend({
    ...Among.shape,
    agent: z.string().optional(),
    issuer: Name.optional(),
  }),
  reply: pageOf(WorkloadIdentity),
} satisfies Contract;

/** Whose token it is. It records nothing. */
export const IdentifyWorkload = {
  subject: 'policy.v1.identity.identify',
  askedBy: ['ingress'],
  request: z.object({ token: z.string() }),
  reply: WorkloadProof,
} satisfies Contract;

/** A JWT's header is a JSON object, so it begins with these letters. No other bearer has its form. */
export const isJwt = (bearer: string): boolean =>
  bearer.includes('.') && /^e[wy][\w-]+\.[\w-]+\.[\w-]*$/.test(bearer);

/** How the record names a workload's credential. */
export const credentialOf = ({ issuer, subject }: IssuedSubject): string =>
  `workload:${issuer}:${subject}`;

export function workloadOf(credential: string | undefined): IssuedSubject | undefined {
  const [, issuer, subject] = /^workload:([^:]+):(.+)$/s.exec(credential ?? '') ?? [];
  return issuer && subject ? { issuer, subject } : undefined;
}
