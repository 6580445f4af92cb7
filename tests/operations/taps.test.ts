import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import { launch } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let gateway: Gateway;
let agent: SdkAgent;
let pairing: Pairing;
let early;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([startGateway(), startSdkAgent()]);
  pairing = await gateway.pair(agent.url);
  early = await send(pairing, 'before any tap');
});
afterAll(() => Promise.all([gateway.stop(), agent.stop()]));

async function tap(...words: string[]) {
  const started = launch(['tap', ...words], { env: { HANDFAST_DATA: gateway.data } });
  onTestFinished(() => started.end('SIGKILL').then(() => {}));
  await started.printed(/Following events/);
  const lines = () => started.output.stdout.split('\n').slice(0, -1);
  return { ...started, ids: () => lines().map((line) => JSON.parse(line).id) };
}

const recordOf = (task) => task.metadata.record_id;

it('prints events from now or from the past, and misses none over a restart', async () => {
  const [live, past] = await Promise.all([
    tap('handfast.events.policy.CallDecided.v1'),
    tap('*.CallDecided', '--since', '1h'),
  ]);
  const first = await send(pairing, 'while tapped');
  await gateway.restart();
  const second = await send(pairing, 'after the restart');
  await eventually(live.ids).toEqual([first, second].map(recordOf));
  await eventually(past.ids).toEqual([early, first, second].map(recordOf));
  expect(await live.end('SIGINT')).toMatchObject({ status: 0 });
});

it('begins at the first event of a given time', async () => {
  const since = async (time: string) => (await gateway.api(`/v1/events?since=${time}`)).items;
  const all = await since('2000-01-01T00:00:00Z');
  const { time } = all[Math.floor(all.length / 2)];
  expect(await since(time)).toEqual(all.filter((event) => event.time >= time));
  expect(await since('2999-01-01T00:00:00Z')).toEqual([]);
});

it('says so when a subject can match nothing', async () => {
  const { status, stderr } = await gateway.run('tap', 'polcy.>');
  expect([status, stderr]).toEqual([1, expect.stringContaining('No event has that subject')]);
});

it('describes its events in a valid AsyncAPI file', async () => {
  const document = await gateway.json('asyncapi');
  expect(await gateway.api('/asyncapi.json')).toEqual(document);
  const options = { strict: false, validateFormats: false };
  const specification = createRequire(import.meta.url)(
    '@asyncapi/specs/schemas/3.0.0-without-$id.json',
  );
  const isAsyncApi = new Ajv(options).compile(specification);
  expect([isAsyncApi(document), isAsyncApi.errors]).toEqual([true, null]);

  const { items } = await gateway.api('/v1/events?since=2000-01-01T00:00:00Z');
  expect(new Set(items.map(({ source }) => source)).size).toBe(4);
  const ajv = new Ajv(options);
  for (const event of items) {
    const [, log, type] = event.type.split('.');
    const fits = ajv.compile(document.channels[`${log}.${type}`].messages[type].payload);
    expect([event.type, fits(event), fits.errors]).toEqual([event.type, true, null]);
    expect(fits({ ...event, data: {} })).toBe(false);
  }
});

it('is found healthy by the doctor, through its data folder', async () => {
  expect(await gateway.json('doctor')).toMatchObject({
    ok: true,
    findings: [
      { check: 'gateway', status: 'pass' },
      { check: 'witnesses', status: 'warn' },
      { check: 'public-url', detail: `${gateway.publicUrl} leads to this gateway.` },
    ],
  });
});
