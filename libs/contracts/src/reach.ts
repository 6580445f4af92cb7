// How a runtime or a peer is reached: what the gateway shows it, and whom the gateway trusts.
import { z } from 'zod';

export const UpstreamUrl = z.string().trim().min(1).max(2048);

export const Credential = z
  .string()
  .trim()
  .regex(/^[ -~]{1,8192}$/, 'a credential is one line of up to 8192 ASCII characters');

const headerName = (example: string): z.ZodString =>
  z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[\w-]{1,128}$/, `expected the name of a header, such as ${example}`);

export const CredentialHeader = headerName('X-API-Key').describe(
  "By default, the one that the runtime's card names, or else a bearer.",
);

const CREDENTIAL_HEADERS =
  /^dpop$|(^|-)(auth|authorization|authentication|cookie|credentials?|password|secret|token|jwt|assertion|signature|(api|access|functions|subscription)-?key)$/;
const TRANSPORT_HEADERS =
  /^(connection|keep-alive|te|trailer|transfer-encoding|upgrade|http2-settings|expect|host|accept|accept-encoding|range|(content|proxy|if)-.*|x-(http-)?method(-override)?|x-(original|rewrite)-ur[il])$/;
/** Those that the gateway sets, and those that a runtime believes because a proxy sets them. */
const GATEWAY_HEADERS =
  /^((x-)?(handfast|a2a)-.*|traceparent|tracestate|user-agent|via|forwarded|x-forwarded-.*|x-real-ip)$/;

function objectionTo(header: string): string | undefined {
  // Many servers read an underscore as a hyphen.
  const name = header.replaceAll('_', '-');
  if (CREDENTIAL_HEADERS.test(name)) return 'carries a credential';
  if (TRANSPORT_HEADERS.test(name)) return 'belongs to one HTTP exchange';
  return GATEWAY_HEADERS.test(name) ? "is the gateway's own" : undefined;
}

export const ForwardHeader = headerName('X-Session-Id').superRefine((name, context) => {
  const objection = objectionTo(name);
  if (objection)
    context.addIssue({ code: 'custom', message: `${name} ${objection}, and is never passed on` });
});

export const MAX_PEM_LENGTH = 64 * 1024;
const Pem = z.string().min(1).max(MAX_PEM_LENGTH);

/** What is left out is kept, and null removes it. */
export const ReachOptions = z
  .object({
    endpoint: UpstreamUrl.nullable().describe('Calls go here, whatever the card says.'),
    credential: Credential.nullable().describe(
      "The secret that it asks for or, with OAuth, the client's secret.",
    ),
    credentialHeader: CredentialHeader.nullable(),
    oauthTokenUrl: UpstreamUrl.nullable().describe('Where client credentials get an access token.'),
    oauthClientId: z
      .string()
      .trim()
      .regex(/^[ -~]{1,1024}$/, 'a client id is one line of up to 1024 ASCII characters'),
    oauthScopes: z
      .array(z.string().regex(/^[\s!#-[\]-~]{1,1024}$/, 'expected an OAuth scope'))
      .max(32),
    ca: Pem.nullable().describe('Certificates in PEM, trusted in place of the public authorities.'),
    cert: Pem.nullable().describe('A client certificate in PEM, with its chain.'),
    key: Pem.describe("The client certificate's private key, in PEM."),
    forwardHeaders: z.array(ForwardHeader).max(16).describe("The caller's headers to pass on."),
  })
  .partial();
export type ReachOptions = z.infer<typeof ReachOptions>;

const OAuthClient = z.object({
  tokenUrl: z.string(),
  clientId: z.string(),
  scopes: z.array(z.string()),
});
const Certificates = z.object({ ca: z.string().optional(), cert: z.string().optional() });
const forwardHeaders = z.array(z.string()).optional();

/** As it is stored. Each secret opens as a `credential`, under an id that `openReach` gives. */
export const SealedReach = z.object({
  /** Without a header it is sent as a bearer. */
  credential: z.object({ sealed: z.string(), header: z.string().optional() }).optional(),
  /** Its secret is no `credential`, which a release without OAuth would send to the agent. */
  oauth: OAuthClient.extend({ sealed: z.string() }).optional(),
  tls: Certificates.extend({ sealedKey: z.string().optional() }).optional(),
  forwardHeaders,
});
export type SealedReach = z.infer<typeof SealedReach>;

export const Reach = z.object({
  credential: z.object({ secret: z.string(), header: z.string().optional() }).optional(),
  oauth: OAuthClient.extend({ secret: z.string() }).optional(),
  tls: Certificates.extend({ key: z.string().optional() }).optional(),
  forwardHeaders,
});
export type Reach = z.infer<typeof Reach>;

/** What is shown of it: no secret, and only what is set. */
export const ReachSummary = z.object({
  hasCredential: z.boolean(),
  endpoint: z.string().optional().describe('The endpoint, if the operator has fixed it.'),
  oauth: OAuthClient.optional(),
  hasCa: z.literal(true).optional(),
  hasClientCertificate: z.literal(true).optional(),
  forwardHeaders,
});
export type ReachSummary = z.infer<typeof ReachSummary>;

export const Warnings = z
  .array(z.string())
  .optional()
  .describe('What may keep calls from working. Absent if there is nothing to say.');
