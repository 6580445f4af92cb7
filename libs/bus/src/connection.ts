import { isIP } from 'node:net';
import type { Server } from '@nats-io/transport-node';
import type { NatsOptions } from '@nestjs/microservices';

export type ConnectionOptions = NonNullable<NatsOptions['options']> & { inboxPrefix: string };

/** Each NATS user listens on inboxes of its own, so that none can read another's replies. */
export const inboxPrefixOf = (name: string): string => `_INBOX.${name}`;

/** The parameters `ca`, `cert` and `key` name PEM files, and any of them asks for TLS. */
function tlsOf(urls: URL[]): object | undefined {
  const files = ['ca', 'cert', 'key'].flatMap((name) =>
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
  const urls = natsUrl.split(',').map((url) => new URL(url.trim()));
  const { username = '', password = '' } = urls.find((url) => url.username) ?? {};
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  const tls = tlsOf(urls);
  return {
    name: `handfast-${name}`,
    inboxPrefix: inboxPrefixOf(name),
    servers: urls.map((url) => url.host),
    ...(tls && { tls }),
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
