import { setTimeout as delay } from 'node:timers/promises';
import { request } from 'undici';
import type { Pairing } from '../support/admin.ts';
import { rpc } from '../support/rpc.ts';
import type { Site } from './site.ts';

const RETRY_MS = 100;
const HEALTH_CHECK_MS = 250;

type Ingress = Site['ingresses'][number];

/** Each failed attempt is noted in `failures`. */
export interface Attempts {
  failures: string[];
}

/**
 * Takes the ingress replicas in turn, as a load balancer does, and leaves out one that has dropped
 * a connection until it is healthy. A request that gets no answer, or a 503, is sent again as it was.
 */
export function clientOf({ ingresses, token }: Site, signal: AbortSignal) {
  const down = new Set<Ingress>();
  let turn = 0;

  async function leaveOut(ingress: Ingress) {
    if (down.has(ingress)) return;
    down.add(ingress);
    while (down.has(ingress) && !signal.aborted) {
      await delay(HEALTH_CHECK_MS);
      const answer = await admin(ingress, '/healthz').catch(() => undefined);
      if (answer?.status === 200) down.delete(ingress);
    }
  }

  async function admin({ adminUrl }: Ingress, path: string, method = 'GET') {
    const headers = { authorization: `Bearer ${token}` };
    const { statusCode, body } = await request(adminUrl + path, { method, headers });
    return { status: statusCode, error: ((await body.json()) as any).error };
  }

  async function persist<Answer extends { status: number; error?: any }>(
    { failures }: Attempts,
    attempt: (ingress: Ingress) => Promise<Answer>,
  ) {
    for (;;) {
      const healthy = ingresses.filter((ingress) => !down.has(ingress));
      const ingress = healthy[turn++ % healthy.length] ?? ingresses[turn % ingresses.length];
      try {
        const answer = await attempt(ingress);
        if (answer.status !== 503) return answer;
        failures.push(answer.error.message);
      } catch (error: any) {
        failures.push(error.code ?? error.message);
        void leaveOut(ingress);
      }
      await delay(RETRY_MS, undefined, { signal });
    }
  }

  return {
    call: (attempts: Attempts, { baseUrl, bearer }: Pairing, method: string, params: object) =>
      persist(attempts, ({ url }) =>
        rpc({ baseUrl: url + new URL(baseUrl).pathname, bearer }, method, params),
      ),
    admin: (attempts: Attempts, path: string, method?: string) =>
      persist(attempts, (ingress) => admin(ingress, path, method)),
  };
}
