import { Did, Obligation, ScopeSelection } from '@handfast/arp';
import { DelegationMode, GrantScope } from '@handfast/arpa';
import {
  AgentDisclosure,
  AgentReference,
  AgreementName,
  AgreementTerms,
  ChannelUrl,
  ChannelWish,
  ConnectionId,
  CredentialHeader,
  Declarations,
  Grant,
  GrantId,
  Group,
  GuardrailName,
  IssuedSubject,
  IssuerOptions,
  Labels,
  Name,
  OverlapSeconds,
  ReachOptions,
  Renew,
  TokenPurpose,
  UpstreamUrl,
} from '@handfast/contracts';
import { messageOf } from '@handfast/errors';
import { findUnportable } from '@handfast/json';
import { parseDuration } from '@handfast/service/units';
import { z } from 'zod';
import { parseExpiry } from '../../pairing/expiry.ts';
import { parseScope } from '../../scopes/selection.ts';

const MAX_ENTRIES = 1_000;

type Fields<Shape extends z.ZodRawShape> = z.ZodObject<Shape, z.core.$strict>;

function fields<Shape extends z.ZodRawShape>(shape: Shape): Fields<Shape> {
  const known = `unknown field. The fields are: ${Object.keys(shape).join(', ')}`;
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? known : undefined),
  });
}

/** Text that a parser of the command line reads. */
function readBy<Value>(
  parse: (text: string) => Value,
): (text: string, context: z.RefinementCtx) => Value {
  return (text, context) => {
    try {
      return parse(text);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
      return z.NEVER;
    }
  };
}

function atMostOneOf(...names: string[]): (entry: object, context: z.RefinementCtx) => void {
  const message = `give only one of ${names.join(', ')}`;
  return (entry, context) => {
    const [, second] = names.filter((name) => Reflect.get(entry, name));
    if (second) context.addIssue({ code: 'custom', path: [second], message });
  };
}

/** A lifetime counts from when the terms are signed, so it does not move from run to run. */
export type Expiry = { lifetimeMs: number } | { instant: string };

const Expires = z
  .string('expected a duration such as 90d, or a date such as 2030-01-31')
  .transform(
    readBy((text): Expiry => {
      const [instant, lifetimeMs] = [parseExpiry(text, Date.now()), parseDuration(text)];
      return lifetimeMs === undefined ? { instant } : { lifetimeMs };
    }),
  )
  .prefault('30d');

const period = {
  expires: Expires,
  renewBefore: z
    .string()
    .transform(parseDuration)
    .pipe(z.number('expected a duration such as 7d'))
    .default(0),
};

export interface Period {
  expires: Expiry;
  renewBefore: number;
}

function checkPeriod({ expires, renewBefore }: Period, context: z.RefinementCtx): void {
  if (renewBefore === 0 || ('lifetimeMs' in expires && renewBefore < expires.lifetimeMs)) return;
  const message = 'this needs `expires` to be a longer duration';
  context.addIssue({ code: 'custom', path: ['renewBefore'], message });
}

const Keyword = z.string().trim().toLowerCase();
const FilePath = z.string().trim().min(1);
const Variable = z.string().trim().regex(/^\w+$/, 'expected the name of an environment variable');
const cedar = { policy: z.string().min(1).optional(), policyFile: FilePath.optional() };

const RuntimeUrl = UpstreamUrl.refine(
  (text) => /^https?:$/.test(URL.parse(text)?.protocol ?? ''),
  'expected a URL that starts with http:// or https://',
).refine((text) => {
  const url = URL.parse(text);
  return !url?.username && !url?.password;
}, 'secrets do not belong in this file. Use credentialEnv or credentialFile');

/** As a repeatable option is given once or several times. */
const oneOrMore = <Item>(
  list: z.ZodType<Item[] | undefined>,
): z.ZodOptional<z.ZodType<Item[] | undefined>> =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), list).optional();

function needsOf<Entry extends object>(
  entry: Entry,
  context: z.RefinementCtx,
): (isMet: unknown, what: string, ...names: (keyof Entry)[]) => void {
  return (isMet, what, ...names) => {
    for (const name of names.filter((one) => entry[one] && !isMet))
      context.addIssue({ code: 'custom', path: [name], message: `this needs ${what}` });
  };
}

/** How a runtime or a peer is reached. */
const reach = {
  endpoint: RuntimeUrl.optional(),
  credentialEnv: Variable.optional(),
  credentialFile: FilePath.optional(),
  credentialHeader: CredentialHeader.optional(),
  oauthTokenUrl: RuntimeUrl.optional(),
  oauthClientId: ReachOptions.shape.oauthClientId,
  // As the option is named, or as the admin API has it.
  oauthScope: oneOrMore(ReachOptions.shape.oauthScopes),
  oauthScopes: oneOrMore(ReachOptions.shape.oauthScopes),
  caFile: FilePath.optional(),
  certFile: FilePath.optional(),
  keyFile: FilePath.optional(),
  forwardHeader: oneOrMore(ReachOptions.shape.forwardHeaders),
  forwardHeaders: oneOrMore(ReachOptions.shape.forwardHeaders),
};
export type ReachFields = z.output<Fields<typeof reach>>;

function checkReach(entry: ReachFields, context: z.RefinementCtx): void {
  atMostOneOf('credentialEnv', 'credentialFile')(entry, context);
  atMostOneOf('oauthTokenUrl', 'credentialHeader')(entry, context);
  atMostOneOf('oauthScope', 'oauthScopes')(entry, context);
  atMostOneOf('forwardHeader', 'forwardHeaders')(entry, context);
  const need = needsOf(entry, context);
  const credential = entry.credentialEnv ?? entry.credentialFile;
  need(credential, 'a credential', 'credentialHeader', 'oauthTokenUrl');
  need(entry.oauthTokenUrl, 'oauthTokenUrl', 'oauthClientId', 'oauthScope', 'oauthScopes');
  need(entry.oauthClientId, 'oauthClientId', 'oauthTokenUrl');
  need(entry.keyFile, 'keyFile', 'certFile');
  need(entry.certFile, 'certFile', 'keyFile');
}

export const IssuerEntry = fields({
  name: Name,
  ...IssuerOptions.pick({ issuer: true, audience: true, owners: true, groupsClaim: true }).shape,
  for: Keyword.pipe(TokenPurpose).optional(),
  jwksFile: FilePath.optional(),
  jwksUrl: RuntimeUrl.optional(),
  caFile: FilePath.optional(),
  bearerEnv: Variable.optional(),
  bearerFile: FilePath.optional(),
})
  .superRefine(atMostOneOf('jwksFile', 'jwksUrl'))
  .superRefine(atMostOneOf('bearerEnv', 'bearerFile'))
  .superRefine((entry, context) => {
    const need = needsOf(entry, context);
    need(entry.audience, 'an audience', 'issuer');
    need(
      entry.issuer,
      'an issuer',
      'audience',
      'for',
      'groupsClaim',
      'jwksFile',
      'jwksUrl',
      'caFile',
      'bearerEnv',
      'bearerFile',
    );
  });

export const AgentEntry = fields({
  name: Name,
  owner: Name.optional(),
  disclosure: Keyword.pipe(AgentDisclosure).default('public'),
  labels: Labels.default({}),
  identities: z.array(fields(IssuedSubject.shape)).max(100).default([]),
  upstream: RuntimeUrl.optional(),
  webhook: RuntimeUrl.optional(),
  worker: z.boolean().default(false),
  ...reach,
  idempotent: z.boolean().default(false),
  enforcesActions: z.boolean().default(false),
  honours: Declarations.shape.obligations.optional(),
})
  .superRefine(atMostOneOf('upstream', 'webhook', 'worker'))
  .superRefine(checkReach)
  .superRefine((agent, context) => {
    const need = needsOf(agent, context);
    const url = agent.upstream ?? agent.webhook;
    need(url, 'an upstream or a webhook', 'credentialEnv', 'credentialFile');
    need(url, 'an upstream or a webhook', 'caFile', 'certFile', 'forwardHeader', 'forwardHeaders');
    need(agent.upstream, 'an upstream', 'endpoint');
    need(url ?? agent.worker, 'a runtime', 'idempotent', 'enforcesActions', 'honours');
  });

export const GuardrailEntry = fields({
  name: GuardrailName,
  agent: AgentReference.optional(),
  observe: z.boolean().optional(),
  ...cedar,
  reinstates: z.int().min(1).optional(),
})
  .superRefine(atMostOneOf('policy', 'policyFile'))
  .refine(({ policy, policyFile }) => policy ?? policyFile, 'give policy or policyFile');

/** An empty list would allow anything, which is the opposite of how it reads. */
const Names = GrantScope.shape.action_classes;
const Amount = z.number().min(0).optional();

export const GrantEntry = fields({
  agent: AgentReference,
  principal: z.string().trim().pipe(Did),
  actions: Names,
  resources: Names.optional(),
  purposes: Names.optional(),
  jurisdictions: Names.optional(),
  prohibitions: GrantScope.shape.prohibitions,
  currency: GrantScope.shape.limits.unwrap().shape.currency,
  perTransaction: Amount,
  aggregate: Amount,
  approvalAbove: Amount,
  approver: z.string().trim().min(1).max(200).default('principal'),
  delegation: Keyword.pipe(DelegationMode.exclude(['delegable_to_named_agents'])).optional(),
  delegates: z.array(AgentReference).min(1).max(64).optional(),
  ...period,
  reinstates: GrantId.optional(),
})
  .superRefine(atMostOneOf('delegation', 'delegates'))
  .superRefine(checkPeriod);

const Scope = z.preprocess(
  (value, context) => (typeof value === 'string' ? readBy(parseScope)(value, context) : value),
  fields({ ...ScopeSelection.shape, id: Keyword.pipe(ScopeSelection.shape.id) }),
);

const granted = {
  purpose: Grant.shape.purpose,
  scopes: z.array(Scope).min(1).max(64).default([]),
  ...cedar,
  obligations: z.array(fields(Obligation.shape)).max(64).default([]),
};
const terms = {
  ...granted,
  ...period,
  renew: Keyword.pipe(Renew).default('manual'),
  reinstates: ConnectionId.optional(),
};

function checkRenewal(entry: Period & { renew: Renew }, context: z.RefinementCtx): void {
  checkPeriod(entry, context);
  const need = needsOf(entry, context);
  if (entry.renew === 'manual') return;
  need('lifetimeMs' in entry.expires, '`expires` to be a duration', 'renew');
  need(false, '`renew: manual`', 'renewBefore');
}

const secondsOf = (expected: string): z.ZodType<number, string> =>
  z
    .string(expected)
    .transform(parseDuration)
    .pipe(z.number(expected))
    .transform((ms) => Math.round(ms / 1000));

const GroupFields = fields({ ...Group.shape, names: oneOrMore(Group.shape.names) });

export const AgreementEntry = fields({
  name: AgreementName,
  agents: GroupFields,
  peers: GroupFields,
  ...granted,
  expires: secondsOf('expected a duration such as 30d. An agreement has no last day')
    .pipe(AgreementTerms.shape.lifetimeSeconds.unwrap())
    .prefault('30d'),
}).superRefine(atMostOneOf('policy', 'policyFile'));

export const ConnectionEntry = fields({
  agent: AgentReference,
  peer: AgentReference,
  ...terms,
  overlap: z
    .preprocess(
      (value) => (value === 0 || value === '0' ? '0s' : value),
      secondsOf('expected a duration such as 24h'),
    )
    .pipe(z.number().max(OverlapSeconds.maxValue ?? 0, 'the limit is 90d'))
    .default(0),
})
  .superRefine(atMostOneOf('policy', 'policyFile'))
  .superRefine(checkRenewal);

export const PeerEntry = fields({ agent: AgentReference, url: RuntimeUrl, ...reach, ...terms })
  .superRefine(checkReach)
  .superRefine(atMostOneOf('policy', 'policyFile'))
  .superRefine(checkRenewal);

export const ChannelEntry = fields({
  ...ChannelWish.pick({ name: true, owner: true, format: true }).shape,
  events: oneOrMore(ChannelWish.shape.events),
  url: ChannelUrl.optional(),
  urlEnv: Variable.optional(),
  urlFile: FilePath.optional(),
  secretEnv: Variable.optional(),
  secretFile: FilePath.optional(),
})
  .superRefine(atMostOneOf('url', 'urlEnv', 'urlFile'))
  .superRefine(atMostOneOf('secretEnv', 'secretFile'))
  .refine(({ url, urlEnv, urlFile }) => url ?? urlEnv ?? urlFile, 'give url, urlEnv or urlFile')
  .refine(
    ({ format, secretEnv, secretFile }) => format === 'slack' || (secretEnv ?? secretFile),
    'a webhook needs secretEnv or secretFile',
  )
  .superRefine((entry, context) =>
    needsOf(entry, context)(
      entry.format === 'webhook',
      '`format: webhook`',
      'secretEnv',
      'secretFile',
    ),
  );

/** Checked apart from the rest, since a later version's fields would all look misspelt. */
export const Versioned = z.object(
  { version: z.literal([1, '1'], 'this release reads `version: 1`') },
  'expected `version: 1`, then lists such as agents and connections',
);

const Section = z
  .array(z.unknown())
  .max(MAX_ENTRIES, `the limit is ${MAX_ENTRIES} entries`)
  .nullish();

export const Sections = fields({
  version: z.unknown(),
  agents: Section,
  guardrails: Section,
  grants: Section,
  connections: Section,
  peers: Section,
  issuers: Section,
  agreements: Section,
  channels: Section,
});

/** What the gateway could not store unchanged. An alias within its own anchor is caught here too. */
export const Portable = z.unknown().superRefine((value, context) => {
  const found = findUnportable(value);
  if (found) context.addIssue({ code: 'custom', message: `this holds ${found}` });
});
