import { ClientFactory, JsonRpcTransportFactory } from '@a2a-js/sdk/client';
import * as legacy from 'a2a-sdk-v03/client';
import type { Target } from './rpc.ts';

/** All that a stock client needs beyond the base URL. */
export function fetchWith(bearer: string | undefined): typeof fetch {
  return (input, init) => {
    const headers = new Headers(init?.headers);
    if (bearer) headers.set('authorization', `Bearer ${bearer}`);
    return fetch(input, { ...init, headers });
  };
}

/** The official 1.3 client. */
export function clientOf({ baseUrl, bearer }: Target) {
  const transports = [new JsonRpcTransportFactory({ fetchImpl: fetchWith(bearer) })];
  return new ClientFactory({ transports }).createFromUrl(baseUrl);
}

/** The official 0.3 client. */
export function legacyClientOf({ baseUrl, bearer }: Target) {
  const transports = [new legacy.JsonRpcTransportFactory({ fetchImpl: fetchWith(bearer) })];
  return new legacy.ClientFactory({ transports }).createFromUrl(
    baseUrl,
    `${baseUrl}.well-known/agent-card.json`,
  );
}
