import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import {
  type Authenticator,
  credsAuthenticator,
  nkeyAuthenticator,
  type Server,
} from '@nats-io/transport-node';
import type { NatsOptions } from '@nestjs/microservices';

export type ConnectionOptions = NonNullable<NatsOptions['options']> & { inboxPrefix: string };

/** Each NATS user listens on inboxes of its own, so that none can read another's replies. */
export const inboxPrefixOf = (name: string): string => `_INBOX.${name}`;

const TLS_FILES = ['ca', 'cert', 'key'];
const AUTHENTICATORS = { creds: credsAuthenticator, nkey: nkeyAuthenticator };

const urlsIn = (natsUrl: string): URL[] => natsUrl.split(',').map((url) => new URL(url.trim()));

/** What an operator should know of a URL that is used all the same. */
export function warningsOfNatsUrl(natsUrl: string): string[] {
  const known = [...TLS_FILES, ...Object.keys(AUTHENTICATORS)];
  const given = new Set(urlsIn(natsUrl).flatMap(({ searchParams }) => [...searchParams.keys()]));
  return [...given]
    .filter((name) => !known.includes(name))
    .map(
      (name) =>
        `NATS_URL's parameter ${JSON.stringify(name)} is ignored. It takes ${known.join(', ')}.`,
    );
}

/** The file is read for each connection, so one that has been replaced needs no restart. */
function authenticatorOf(urls: URL[]): Authenticator | undefined {
  for (const [name, authenticator] of Object.entries(AUTHENTICATORS)) {
    const path = urls.map(({ searchParams }) => searchParams.get(name)).find(Boolean);
    if (!path) continue;
    const ending = name === 'creds' ? '\n' : '';
    return authenticator(() =>
      Buffer.from(readFileSync(path, 'utf8').replaceAll('\r', '').trim() + ending),
    );
  }
  return undefined;
}

/** The parameters `ca`, `cert` and `key` name PEM files, and any of them asks for TLS. */
function tlsOf(urls: URL[]): object | undefined {
  const files = TLS_FILES.flatMap((name) =>
    urls.flatMap(({ searchParams }) =>
      searchParams.getAll(name).map((path) => [`${name}File`, path] as const),
    ),
  );
  if (files.length === 0 && !urls.some((url) => url.protocol === 'tls:')) return undefined;
  // Given only an address, nats.js would have Node check the certificate against `localhost`.
  const host = urls.map(({ hostname }) => hostname.replace(/^\[|\]$/g, '')).find(isIP);
  return { ...Object.fromEntries(files), ...(host && { host }) };
}

/** Left to itself, nats.js first goes back to the server that it has just lost. */
function longestUntried(servers: readonly Server[]): Server | null {
  return servers.toSorted((one, other) => one.lastConnect - other.lastConnect)[0] ?? null;
}

/** `natsUrl` is one URL or several with commas between; nats.js takes credentials apart from it. */
export function connectionOptions(natsUrl: string, name: string): ConnectionOptions {
  const urls = urlsIn(natsUrl);
  const { username = '', password = '' } = urls.find((url) => url.username) ?? {};
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  const [tls, authenticator] = [tlsOf(urls), authenticatorOf(urls)];
  return {
    name: `handfast-${name}`,
    inboxPrefix: inboxPrefixOf(name),
    servers: urls.map((url) => url.host),
    ...(tls && { tls }),
    ...(authenticator && { authenticator }),
    ...(pass ? { user, pass } : user && { token: user }),
    maxReconnectAttempts: -1,
    // Otherwise two refusals, as from a server whose users are being changed, close it for good.
    ignoreAuthErrorAbort: true,
    reconnectTimeWait: 250,
    reconnectToServer: longestUntried,
    // A server whose machine is lost closes no connection. By default it is left after 6 minutes.
    pingInterval: 1_000,
    maxPingOut: 2,
    noAsyncTraces: true,
  };
}
