import type { NatsOptions } from '@nestjs/microservices';

export type ConnectionOptions = NonNullable<NatsOptions['options']>;

/** `natsUrl` is one URL or several with commas between; nats.js takes credentials apart from it. */
export function connectionOptions(natsUrl: string, name: string): ConnectionOptions {
  const urls = natsUrl.split(',').map((url) => new URL(url.trim()));
  const { username = '', password = '' } = urls.find((url) => url.username) ?? {};
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  return {
    name: `handfast-${name}`,
    servers: urls.map((url) => url.host),
    ...(urls.some((url) => url.protocol === 'tls:') && { tls: {} }),
    ...(pass ? { user, pass } : user && { token: user }),
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
    noAsyncTraces: true,
  };
}
