import type { Readable } from 'node:stream';
import { Agent, request } from 'undici';
import { requestOf, type Target } from '../support/rpc.ts';
import type { Site } from './site.ts';

/** Callers who take the ingress replicas in turn, on sockets of their own, and repeat nothing. */
export function crowdOf({ ingresses }: Site, { baseUrl, bearer }: Target) {
  const dispatcher = new Agent();
  const path = `${new URL(baseUrl).pathname}a2a`;
  const headers = {
    'content-type': 'application/json',
    'a2a-version': '1.0',
    ...(bearer && { authorization: `Bearer ${bearer}` }),
  };
  let turn = 0;

  /** Reads the answer to its end, and gives its status, or nothing if the connection broke. */
  async function post(body: string | Readable) {
    const { url } = ingresses[turn++ % ingresses.length];
    try {
      const answer = await request(url + path, { method: 'POST', headers, body, dispatcher });
      await answer.body.text();
      return answer.statusCode;
    } catch {
      return undefined;
    }
  }

  return {
    post,
    call: (method: string, params: object) => post(JSON.stringify(requestOf(method, params))),
    leave: () => dispatcher.destroy(),
  };
}
