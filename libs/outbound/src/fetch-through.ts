import type { CustomFetch } from 'openid-client';
import type { Requester } from './client.ts';

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 2 ** 20;

/** Has `openid-client` make its requests through the guarded client. */
export function fetchThrough(client: Pick<Requester, 'request'>): CustomFetch {
  return async (url, { method, headers, body }) => {
    const answer = await client.request({
      url,
      method: method === 'POST' ? 'POST' : 'GET',
      headers,
      body: body instanceof URLSearchParams ? body.toString() : undefined,
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_ANSWER_BYTES,
    });
    return new Response(answer.body.length > 0 ? answer.body.toString() : null, {
      status: answer.status,
      headers: Object.entries(answer.headers).map(([name, value]) => [name, String(value)]),
    });
  };
}
