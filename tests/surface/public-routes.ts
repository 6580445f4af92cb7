// No document lists the routes outside the admin API, so each is asked, and its answer is noted.
import { setTimeout as delay } from 'node:timers/promises';
import type { Gateway } from '../support/gateway.ts';
import { messageOf, requestOf, send } from '../support/rpc.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';
import { membersIn, schemaOf } from './members.ts';
import type { Aspects, Surface } from './surface.ts';

const DOCUMENTS = `agent-card.json did.json jwks.json arp-card.json arp.json representation.jwt
  policy-schema.json revocations.json scope-catalog.json`.split(/\s+/);

/** Their members are data, or are recorded from what they say. */
const OPAQUE = /(policy-schema|openapi|asyncapi)\.json$/;

/** A route, the bearer that it is asked with, and its body. A name in braces comes from the scene. */
type Probe = [route: string, bearer?: string, body?: unknown];

async function sceneOf(gateway: Gateway, upstream: string) {
  const { api, publicUrl } = gateway;
  const pairing = await gateway.pair(upstream);
  const { callee, caller, bearer } = pairing;
  await api('/v1/agents', { name: 'laptop', worker: true });
  const { did } = await api(`/v1/agents/${callee}`);
  const keyOf = async (role: string, agent: string) =>
    (await api('/v1/api-keys', { role, agent })).key;
  const read = async (path: string, init?: object): Promise<any> =>
    (await fetch(publicUrl + path, init)).json();

  const { id: task } = await send(pairing, 'ask');
  const { metadata } = await send(pairing, 'hello');
  const headers = { authorization: `Bearer ${gateway.token}` };
  for (let tries = 0; tries < 200; tries += 1) {
    const receipt = await read(`/id/${callee}/receipts/${metadata.record_id}`, {
      headers: { authorization: `Bearer ${bearer}` },
    });
    if (!receipt.error && (await read('/agents', { headers })).items.length === 3) break;
    await delay(100);
  }
  const resolved = await read(`/agents/${encodeURIComponent(did)}`, { headers });
  const listing = (await read('/agents', { headers })).items.find(
    ({ agent_id: id }: any) => id === resolved.agent.agent_id,
  );
  const wish = { type: 'request', from: (await api(`/v1/agents/${caller}`)).did };
  const body = JSON.stringify(wish);
  const { statusUrl } = await read(`/pair?peer=${encodeURIComponent(did)}`, {
    method: 'POST',
    body,
  });
  const { invitation } = await api('/v1/connections', { agent: callee, peer: 'laptop' });
  return {
    names: {
      callee,
      caller,
      did,
      task,
      agent: listing.agent_id,
      record: resolved.agent.record_id,
      digest: listing.card_digest,
      decision: metadata.record_id,
      request: statusUrl.split('/').at(-1),
      now: new Date().toISOString(),
    },
    bearers: {
      token: bearer,
      admin: gateway.token,
      agent: await keyOf('agent', caller),
      worker: await keyOf('worker', 'laptop'),
    },
    wish,
    invitation,
  };
}

function publicProbesOf({ names, wish, invitation }: Awaited<ReturnType<typeof sceneOf>>): Probe[] {
  const sending = () => ({ message: messageOf('hello') });
  const a2aAt = (base: string, bearer: string): Probe[] => [
    [`GET ${base}/.well-known/agent-card.json`],
    [`POST ${base}/a2a`, bearer, requestOf('SendMessage', sending())],
    [`POST ${base}/a2a/message:send`, bearer, sending()],
    [`POST ${base}/a2a/message:stream`, bearer, sending()],
    [`GET ${base}/a2a/extendedAgentCard`, bearer],
    [`GET ${base}/a2a/tasks/{task}`, bearer],
    [`GET ${base}/a2a/tasks/{task}/pushNotificationConfigs`, bearer],
    [`GET ${base}/receipts/{decision}`, bearer],
  ];
  const question = { agent: names.callee, principal: names.did, action: 'order' };
  return [
    ...DOCUMENTS.map((name): Probe => [`GET /id/{callee}/.well-known/${name}`]),
    ['GET /id/{callee}/did.json'],
    ['GET /id/{callee}/representation.jwt'],
    ...a2aAt('/id/{callee}', 'token'),
    ...a2aAt('/id/{caller}/peers/{callee}', 'agent'),
    ['GET /id/{callee}/a2a/tasks', 'token'],
    ['POST /id/{callee}/a2a/tasks/{task}:cancel', 'token', {}],
    ['POST /id/{callee}/a2a/tasks/{task}:subscribe', 'token', {}],
    ['POST /id/{callee}/didcomm', undefined, {}],
    // For an agent with a host of its own. Here there is none, which is not the same as no route.
    ['GET /.well-known/did.json'],
    ['GET /representation.jwt'],
    ['GET /receipts/{decision}', 'token'],
    ['POST /a2a', 'token', requestOf('SendMessage', sending())],
    ['POST /didcomm', undefined, {}],
    ['GET /jwks.json'],
    ['GET /ledger/checkpoint'],
    ['GET /ledger/key'],
    ['GET /ledger/key-changes'],
    ['GET /ledger/consistency?from=1'],
    ['GET /witness/key'],
    ['POST /witness/add-checkpoint', undefined, {}],
    ['GET /pair?peer={did}'],
    ['GET /pair/accept'],
    ['GET /pair/requests/{request}'],
    ['POST /pair?peer={did}', undefined, wish],
    ['POST /pair/review', undefined, { invitation }],
    ['POST /worker/poll', 'worker', { capacity: -1 }],
    ['POST /worker/turns/{task}/{decision}', 'worker', {}],
    ['POST /callbacks/{task}/{decision}', undefined, {}],
    ['GET /registry'],
    ['GET /health'],
    ['GET /agents', 'admin'],
    ['GET /agents/{agent}', 'admin'],
    ['GET /agents/{agent}/status', 'admin'],
    ['GET /agents/{agent}/events', 'admin'],
    ['GET /agents/{agent}/historical-resolution?at={now}', 'admin'],
    ['GET /events', 'admin'],
    ['GET /records/{record}', 'admin'],
    ['GET /aliases/{did}', 'admin'],
    ['GET /snapshots/{digest}', 'admin'],
    ['POST /authority/evaluate', 'admin', question],
    ['POST /agents', 'admin', {}],
    ['POST /reliance/evaluate', 'admin', {}],
  ];
}

const OPEN_ADMIN_PROBES: Probe[] = [
  ...'healthz readyz metrics openapi.json asyncapi.json console auth/methods auth/login auth/callback'
    .split(' ')
    .map((path): Probe => [`GET /${path}`]),
  ['POST /auth/link', undefined, { code: 'unknown' }],
];

async function aspectsOf(response: Response): Promise<Aspects> {
  const [type] = (response.headers.get('content-type') ?? '').split(';');
  const text = await response.text();
  const body = type.endsWith('json') && !OPAQUE.test(response.url) ? JSON.parse(text) : {};
  const code = body.error?.code ?? body.error ?? body.code;
  return {
    answers: [response.status, type, code].filter(Boolean).join(' '),
    ...membersIn('gives', schemaOf(body)),
  };
}

export async function otherRoutesOf(gateway: Gateway): Promise<Surface> {
  const agent = await startSdkAgent();
  try {
    const scene = await sceneOf(gateway, agent.url);
    const surface: Surface = {};
    for (const [listener, origin, probes] of [
      ['public', gateway.publicUrl, publicProbesOf(scene)],
      ['admin', gateway.adminUrl, OPEN_ADMIN_PROBES],
    ] as const) {
      for (const [route, bearer, body] of probes) {
        const [method, template] = route.split(' ');
        const path = template.replace(/\{(\w+)\}/g, (_, name) =>
          encodeURIComponent(scene.names[name]),
        );
        const headers = {
          accept: 'application/json',
          'a2a-version': '1.0',
          'content-type': route.endsWith('didcomm')
            ? 'application/didcomm-signed+json'
            : 'application/json',
          ...(bearer && { authorization: `Bearer ${scene.bearers[bearer]}` }),
        };
        const request = {
          method,
          headers,
          body: JSON.stringify(body),
          redirect: 'manual',
        } as const;
        const thing = `${listener} ${route}${bearer ? ` as ${bearer}` : ''}`;
        surface[thing] = await aspectsOf(await fetch(origin + path, request));
      }
    }
    return surface;
  } finally {
    await agent.stop();
  }
}
