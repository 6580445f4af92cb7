import { text } from 'node:stream/consumers';
import { type Access, handleOf, startGateway } from './gateway.ts';
import { listen } from './listener.ts';

const KEEPER = 'TEST_GATEWAY_KEEPER';

/** Vitest's global setup. It starts a worker's gateway when that first asks, and ends them all. */
export async function setup() {
  const gateways = new Map<string, ReturnType<typeof startGateway>>();
  async function accessTo(worker: string): Promise<Access> {
    if (!gateways.has(worker)) gateways.set(worker, startGateway());
    const { data, token, adminUrl, publicUrl } = await gateways.get(worker)!;
    return { data, token, adminUrl, publicUrl };
  }
  const keeper = await listen((request, response) => {
    text(request)
      .then(accessTo)
      .then(
        (access) => response.end(JSON.stringify(access)),
        (error) => response.writeHead(500).end(`${error}`),
      );
  });
  process.env[KEEPER] = keeper.url;
  return async () => {
    await keeper.stop();
    await Promise.allSettled([...gateways.values()].map(async (one) => (await one).stop()));
  };
}

export type SharedGateway = Awaited<ReturnType<typeof sharedGateway>>;

/**
 * A gateway with the default settings, which the files of one worker use in turn. A test on it
 * makes its own agents, narrows every list to them, and leaves no guardrail for all in force.
 */
export async function sharedGateway() {
  const body = process.env.VITEST_POOL_ID;
  const response = await fetch(process.env[KEEPER]!, { method: 'POST', body });
  if (!response.ok) throw new Error(await response.text());
  return handleOf((await response.json()) as Access);
}
