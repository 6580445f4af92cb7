import { expect } from 'vitest';
import type { adminOf } from '../support/admin.ts';
import { uniqueName } from '../support/admin.ts';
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

/** The data keys that anything in any table is sealed under, or `v1` for the form of 0.1.0. */
export async function dataKeysIn(query: Query): Promise<string[]> {
  const tables = await query(`select format('%I.%I', schemaname, tablename) as name from pg_tables
    where schemaname not in ('pg_catalog', 'information_schema')`);
  const everything = tables.map(({ name }) => `select to_json(t)::text as text from ${name} t`);
  const text = (await query(everything.join(' union all '))).map((row) => row.text).join();
  const found = text.matchAll(/"(?:(v1)|v2\.([\w-]{8}))\.[\w-]{38,}/g);
  return [...new Set(Array.from(found, ([, first, id]) => first ?? id))];
}
