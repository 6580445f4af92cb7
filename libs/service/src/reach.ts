// What an operator says about reaching a runtime or a peer, and the rule that guards its secrets.
import type { Reach, ReachOptions, ReachSummary, SealedReach } from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { chainFor, readCertificates, readPrivateKey } from '@handfast/outbound';

export function httpUrlOf(text: string, name: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalidRequest(`The ${name} must start with http:// or https://.`);
  if (url.username || url.password)
    throw invalidRequest(
      `The ${name} must not hold credentials. Give the secret as the credential.`,
    );
  return url.href;
}

/** An option that is left out keeps what was there, and null removes it. */
export function changed(
  option: string | null | undefined,
  before: string | undefined,
  read: (text: string) => string = String,
): string | undefined {
  return option === undefined ? before : option === null ? undefined : read(option);
}

const sorted = (items: string[] = []): string[] => [...new Set(items)].sort();

function secretsOf(options: ReachOptions, before: Reach): Pick<Reach, 'credential' | 'oauth'> {
  const secret = changed(options.credential, (before.oauth ?? before.credential)?.secret);
  const kept = secret === undefined ? {} : before;
  const tokenUrl = changed(options.oauthTokenUrl, kept.oauth?.tokenUrl, (text) =>
    httpUrlOf(text, 'token URL'),
  );
  if (!tokenUrl) {
    if (options.oauthClientId || options.oauthScopes?.length)
      throw invalidRequest('An OAuth client needs a token URL.');
    const header = changed(options.credentialHeader, kept.credential?.header);
    if (header && !secret) throw invalidRequest('A credential header needs a credential.');
    return { credential: secret ? { secret, header } : undefined };
  }
  const clientId = options.oauthClientId ?? kept.oauth?.clientId;
  if (!clientId) throw invalidRequest("OAuth needs the client's id.");
  if (!secret) throw invalidRequest("OAuth needs the client's secret. Give it as the credential.");
  if (options.credentialHeader)
    throw invalidRequest('An access token is sent as a bearer, so it takes no credential header.');
  const scopes = (options.oauthScopes ?? kept.oauth?.scopes)?.flatMap(
    (text) => text.match(/\S+/g) ?? [],
  );
  return { oauth: { tokenUrl, clientId, scopes: sorted(scopes), secret } };
}

function tlsOf(options: ReachOptions, before: Reach['tls'] = {}): Reach['tls'] {
  const ca = changed(options.ca, before.ca, (text) => readCertificates(text, 'CA'));
  const cert = changed(options.cert, before.cert, (text) =>
    readCertificates(text, 'client certificate'),
  );
  const key = changed(options.key, cert && before.key, readPrivateKey);
  if (cert && key) return { ca, cert: chainFor(key, cert), key };
  if (cert ?? key) throw invalidRequest('Give a client certificate and its key together.');
  return ca ? { ca } : undefined;
}

/**
 * Refuses a change while a secret is kept from before. Otherwise whoever may make the change could
 * have that secret sent to themselves, or used on their behalf.
 */
export function assertSecretsGiven(options: ReachOptions, reach: Reach, change: string): void {
  if ((reach.credential ?? reach.oauth) && !options.credential)
    throw invalidRequest(`${change} Give its credential again, or remove it.`);
  if (reach.tls?.key && !options.key)
    throw invalidRequest(`${change} Give its client certificate and key again, or remove them.`);
}

/** Lays `options` over what was set before. The caller must still check a change of address. */
export function reachOf(options: ReachOptions, before: Reach = {}): Reach {
  const names = sorted(options.forwardHeaders ?? before.forwardHeaders);
  const reach = {
    ...secretsOf(options, before),
    tls: tlsOf(options, before.tls),
    forwardHeaders: names.length > 0 ? names : undefined,
  };
  if (reach.oauth?.tokenUrl !== before.oauth?.tokenUrl)
    assertSecretsGiven(options, reach, "The agent's token URL is changing.");
  if (reach.tls?.ca !== before.tls?.ca)
    assertSecretsGiven(options, reach, "The agent's CA is changing.");
  return reach;
}

/** Names the header of a credential that has none yet, as a card does. */
export function withCredentialHeader(reach: Reach, named: string | undefined): Reach {
  const header = reach.credential?.header ?? named;
  if (header && reach.forwardHeaders?.includes(header))
    throw invalidRequest(`${header} carries the agent's credential, and is never passed on.`);
  return { ...reach, credential: reach.credential && { ...reach.credential, header } };
}

export const hasSecret = ({ credential, oauth, tls }: Reach): boolean =>
  (credential ?? oauth ?? tls?.key) !== undefined;

/** Seals or opens one `credential`. */
type Cipher = (id: string, text: string) => string | Promise<string>;

const keyIdOf = (id: string): string => `${id} client key`;

export async function sealReach(id: string, reach: Reach, seal: Cipher): Promise<SealedReach> {
  const { credential, oauth, tls, forwardHeaders } = reach;
  return {
    credential: credential && {
      sealed: await seal(id, credential.secret),
      header: credential.header,
    },
    oauth: oauth && { ...clientOf(oauth), sealed: await seal(id, oauth.secret) },
    tls: tls && {
      ca: tls.ca,
      cert: tls.cert,
      sealedKey: tls.key && (await seal(keyIdOf(id), tls.key)),
    },
    forwardHeaders,
  };
}

export async function openReach(id: string, reach: SealedReach, open: Cipher): Promise<Reach> {
  const { credential, oauth, tls, forwardHeaders } = reach;
  return {
    credential: credential && {
      secret: await open(id, credential.sealed),
      header: credential.header,
    },
    oauth: oauth && { ...clientOf(oauth), secret: await open(id, oauth.sealed) },
    tls: tls && {
      ca: tls.ca,
      cert: tls.cert,
      key: tls.sealedKey && (await open(keyIdOf(id), tls.sealedKey)),
    },
    forwardHeaders,
  };
}

type OAuthClient = NonNullable<ReachSummary['oauth']>;

const clientOf = ({ tokenUrl, clientId, scopes }: OAuthClient): OAuthClient => ({
  tokenUrl,
  clientId,
  scopes,
});

export function summaryOfReach(reach: SealedReach, endpoint: string | undefined): ReachSummary {
  const { credential, oauth, tls, forwardHeaders } = reach;
  return {
    hasCredential: (credential ?? oauth) !== undefined,
    endpoint,
    oauth: oauth && clientOf(oauth),
    hasCa: tls?.ca ? true : undefined,
    hasClientCertificate: tls?.cert ? true : undefined,
    forwardHeaders,
  };
}

const MAX_FORMER_ADDRESSES = 16;

/** The addresses that an agent has left, newest first, each with the last settings that it had there. */
export function formerAddresses<Place extends { url: string }>(
  left: Place[],
  now: string | undefined,
): Place[] | undefined {
  const kept = left.filter(({ url }) => url !== now).slice(0, MAX_FORMER_ADDRESSES);
  return kept.length > 0 ? kept : undefined;
}
