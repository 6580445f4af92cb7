import { fileURLToPath } from 'node:url';
import { freePort } from '@handfast/local-servers';
import type { Sandbox } from '../sandbox.ts';
import { CARD_PATH, RPC_PATH } from '../servers/card.ts';

export interface Route {
  path: string;
  headers: Record<string, string>;
}

export interface Target {
  name: string;
  /** The A2A JSON-RPC endpoint. */
  url: string;
  /** Calls take these in turn, in place of the endpoint's own path. */
  routes?: Route[];
  /** Whether each call brings a `contextId` that is new. */
  namesContexts?: boolean;
  /** Follows each step of warming up. */
  tune?: () => Promise<unknown>;
  /** Returns once the background work for that many more calls is done. */
  catchUp?: (calls: number) => Promise<void>;
}

/** A file of the checkout, found from the bundle in `bench/dist`. */
export function inCheckout(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** Starts one of the benchmark's own servers, and gives its endpoint. */
export async function startServer(
  sandbox: Sandbox,
  name: 'chatty-agent' | 'echo-agent' | 'sdk-server',
  env?: NodeJS.ProcessEnv,
): Promise<string> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  await sandbox.serve({
    name,
    command: [inCheckout(`bench/dist/${name}.js`)],
    env: { ...env, NODE_ENV: 'production', PORT: String(port) },
    readyUrl: origin + CARD_PATH,
  });
  return origin + RPC_PATH;
}
