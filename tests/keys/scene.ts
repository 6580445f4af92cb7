import { text } from 'node:stream/consumers';
import { parseKey, type VerifyOptions, verifyExport } from '@handfast/evidence';
import { Webhook } from 'standardwebhooks';
import { expect } from 'vitest';
import type { adminOf } from '../support/admin.ts';
import { uniqueName } from '../support/admin.ts';
import type { Gateway } from '../support/gateway.ts';
import { listen } from '../support/listener.ts';
import { rpc, send, textOf } from '../support/rpc.ts';
import type { SdkAgent } from '../support/sdk-agent.ts';

type Query = (text: string) => Promise<any[]>;

/** A connection with a secret in each log that keeps any: a credential, a bearer and a push token. */
export async function sceneOn({ api, connect }: ReturnType<typeof adminOf>, agent: SdkAgent) {
  const name = uniqueName('agent');
  await api('/v1/agents', { name, upstream: agent.url, credential: 'the-credential' });
  const pairing = await connect(name);
  const { id: taskId } = await send(pairing, 'first');
  const push = { taskId, id: 'p', url: `${agent.url}/push`, token: 'the-token' };
  const { result: configured } = await rpc(pairing, 'CreateTaskPushNotificationConfig', push);
  expect(configured).toMatchObject({ id: 'p' });

  async function expectSecretsToOpen() {
    expect(textOf(await send(pairing, 'hello'))).toBe('echo: hello');
    const { bearer } = await api(`/v1/connections/${pairing.connectionId}/token`, {});
    expect(bearer).toBe(pairing.bearer);
    const { result } = await rpc(pairing, 'GetTaskPushNotificationConfig', { taskId, id: 'p' });
    expect(result).toEqual(configured);
  }
  return { ...pairing, taskId, expectSecretsToOpen };
}

/** An issuer's bearer and a channel's secret, and the host that is sent both. */
export async function storeOutboundSecrets({ api }: ReturnType<typeof adminOf>) {
  const secret = `whsec_${Buffer.alloc(32, 'secret').toString('base64')}`;
  const received: { headers: any; body: string }[] = [];
  const { url, stop } = await listen(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.end('{"keys": [{"kty": "OKP"}]}');
  });
  await api('/v1/issuers/corp', { issuer: url, jwksUrl: url, audience: 'a', bearer: 'for-keys' });
  await api('/v1/channels/pager', { url, secret, events: ['ledger.alarm'] });

  async function expectToBeSent() {
    received.length = 0;
    await api('/v1/issuers/corp', {});
    await api('/v1/channels/pager/test', {});
    const [fetched, { body, headers }] = received;
    expect(fetched.headers.authorization).toBe('Bearer for-keys');
    expect(() => new Webhook(secret).verify(body, headers)).not.toThrow();
  }
  return { expectToBeSent, stop };
}

/** An export by the admin API, verified in this process, since each command costs half a second. */
export async function quickExport(
  { api, adminUrl, token }: Pick<Gateway, 'api' | 'adminUrl' | 'token'>,
  scope = {},
  since?: number,
) {
  const { id } = await api('/v1/audit/exports', scope);
  const url = `${adminUrl}/v1/audit/exports/${id}${since ? `?since=${since}` : ''}`;
  const body = await (await fetch(url, { headers: { authorization: `Bearer ${token}` } })).text();
  const { key } = await api('/v1/audit/key');
  const verify = (options: Partial<VerifyOptions> = {}, shown = body) =>
    verifyExport([Buffer.from(shown)], { key: parseKey(key), ...options });
  return { key, body, header: JSON.parse(body.slice(0, body.indexOf('\n'))), verify };
}

/** The data keys that anything in any table is sealed under, or `v1` for the form of 0.1.0. */
export async function dataKeysIn(query: Query): Promise<string[]> {
  const tables = await query(`select format('%I.%I', schemaname, tablename) as name from pg_tables
    where schemaname not in ('pg_catalog', 'information_schema')`);
  const everything = tables.map(({ name }) => `select to_json(t)::text as text from ${name} t`);
  const text = (await query(everything.join(' union all '))).map((row) => row.text).join();
  const found = text.matchAll(/"(?:(v1)|v2\.([\w-]{8}))\.[\w-]{38,}/g);
  return [...new Set(Array.from(found, ([, first, id]) => first ?? id))];
}
