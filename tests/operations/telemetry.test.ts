import { readFile, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { freePort } from '@handfast/local-servers';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import type { Pairing } from '../support/admin.ts';
import { ROOT } from '../support/command.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { listen } from '../support/listener.ts';
import { lacks, startProgram } from '../support/programs.ts';
import { messageOf, post, requestOf, rpc, send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

const OBSERVABILITY = `${ROOT}/deploy/observability`;
const MAX_OPEN = 12;
const CALLER_SPAN = 'c'.repeat(16);

let deployment: Deployment;
let agent: SdkAgent;
let pairing: Pairing;
let collector;
let monitorPort: number;
const exported: { path?: string; type?: string; text: string }[] = [];

beforeAll(async () => {
  collector = await listen((request, response) => {
    void buffer(request).then((body) => {
      const type = request.headers['content-type'];
      exported.push({ path: request.url, type, text: body.toString() });
      response.end();
    });
  });
  [deployment, agent] = await Promise.all([
    startDeployment({
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '100',
      OTEL_METRIC_EXPORT_INTERVAL: '1000',
      HANDFAST_MAX_OPEN_REQUESTS: `${MAX_OPEN}`,
      HANDFAST_MAX_OPEN_SIZE: '100KiB',
    }),
    startSdkAgent(),
  ]);
  monitorPort = await freePort();
  await Promise.all([
    deployment.serve(['policy'], {
      HANDFAST_MONITOR_HOST: '127.0.0.1',
      HANDFAST_MONITOR_PORT: `${monitorPort}`,
    }),
    deployment.serve(['identity', 'registry', 'ledger', 'tasks', 'ingress']),
  ]);
  pairing = await deployment.pair(agent.url);
});
afterAll(() => Promise.all([deployment.stop(), agent.stop(), collector.stop()]));

const spansOf = (traceId: string) =>
  exported
    .filter(({ path }) => path === '/v1/traces')
    .flatMap(({ text }) => JSON.parse(text).resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
    .filter((span) => span.traceId === traceId);

/** Each span's name after those of its ancestors, for the spans that lead up to the caller's. */
function pathsOf(traceId: string, parent = CALLER_SPAN, above = ''): string[] {
  return spansOf(traceId)
    .filter(({ parentSpanId }) => parentSpanId === parent)
    .flatMap(({ name, spanId }) => [
      above + name,
      ...pathsOf(traceId, spanId, `${above}${name} > `),
    ]);
}

async function sendTraced(text: string, flags = '01') {
  const traceId = crypto.randomUUID().replaceAll('-', '');
  const answer = await post(pairing, requestOf('SendMessage', { message: messageOf(text) }), {
    'a2a-version': '1.0',
    traceparent: `00-${traceId}-${CALLER_SPAN}-${flags}`,
    tracestate: 'vendor=1',
  });
  const atRuntime = agent.requests.find(({ body }) => body.params?.message?.parts[0].text === text);
  const { traceparent, tracestate } = atRuntime?.headers ?? {};
  return { ...answer, traceId, traceparent: traceparent as string, tracestate };
}

it('keeps each call in its own trace, from the caller through shared batches to the runtime', async () => {
  const unsampled = await sendTraced('confidential, and not sampled', '00');
  const calls = await Promise.all(
    Array.from({ length: 8 }, (_, index) => sendTraced(`confidential ${index}`)),
  );
  const tasks = 'POST /id/:name/a2a > tasks.v1.message.send > tasks.v1.message.send';
  const decision = `${tasks} > policy.v1.call.decide > policy.v1.call.decide > policy commit`;
  for (const { traceId, traceparent, tracestate } of calls) {
    await eventually(() => pathsOf(traceId)).toEqual(
      expect.arrayContaining([decision, `${tasks} > tasks commit`, `${tasks} > POST`]),
    );
    expect(pathsOf(traceId).filter((path) => path === decision)).toHaveLength(1);
    const { spanId } = spansOf(traceId).find(({ name }) => name === 'POST');
    expect([traceparent, tracestate]).toEqual([`00-${traceId}-${spanId}-01`, 'vendor=1']);
  }
  expect(unsampled.traceparent).toMatch(new RegExp(`^00-${unsampled.traceId}-\\w{16}-00$`));
  expect(spansOf(unsampled.traceId)).toEqual([]);
});

it("logs a failure in another process under the caller's trace id", async () => {
  await deployment.sql(`alter table policy.contents add constraint broken check (false) not valid`);
  const { traceId, error } = await sendTraced('confidential, and not recorded');
  await deployment.sql('alter table policy.contents drop constraint broken');
  expect(error.code).toBe(-32603);
  const lines = () => deployment.processes[0].output.stderr.trim().split('\n');
  await eventually(() => lines().map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: 'error', trace_id: traceId }),
  );
  await eventually(() => spansOf(traceId).filter(({ status }) => status.code === 2)).not.toEqual(
    [],
  );
});

it.each([
  ['HANDFAST_MAX_OPEN_REQUESTS', MAX_OPEN, ''],
  ['HANDFAST_MAX_OPEN_SIZE', 2, 'x'.repeat(60_000)],
])('refuses calls past %s, and revokes meanwhile', async (limit, count, padding) => {
  const busy = await deployment.connect(pairing.callee);
  const texts = Array.from({ length: count }, (_, index) => `hold ${limit} ${index} ${padding}`);
  const held = texts.map((text) => send(busy, text));
  await eventually(() => texts.every(agent.isHolding)).toBe(true);

  const { status, headers, error } = await rpc(busy, 'SendMessage', { message: messageOf('') });
  expect([status, headers.get('retry-after')]).toEqual([503, '1']);
  expect(error.message).toContain(limit);

  await deployment.api(`/v1/connections/${busy.connectionId}/revoke`, {});
  await Promise.allSettled(held);
  texts.forEach(agent.release);
  expect(stateOf(await send(pairing, 'there is room again'))).toBe('COMPLETED');
  expect(stateOf(await send(busy, 'confidential, and denied'))).toBe('AUTH_REQUIRED');
});

it('pushes metrics, and lets no content or token into telemetry', async () => {
  await rpc(pairing, 'confidential-method');
  await fetch(`${deployment.publicUrl}/id/confidential/did.json?confidential`);
  const scraped = await Promise.all(
    [deployment.adminUrl, `http://127.0.0.1:${monitorPort}`].map(async (url) =>
      (await fetch(`${url}/metrics`)).text(),
    ),
  );
  expect(scraped[1]).toMatch(/handfast_decisions_total\{decision="deny",reason="\w+"\} 2/);
  const all = () => exported.map(({ text }) => text).join();
  await eventually(all).toContain('/id/:name/:document');
  await eventually(all).toContain('handfast_shed_requests_total');
  expect(exported.find(({ path }) => path === '/v1/metrics')?.type).toBe('application/x-protobuf');

  const logs = deployment.processes.map(({ output }) => output.stderr);
  const everything = [all(), ...scraped, ...logs].join();
  for (const secret of ['confidential', pairing.bearer, deployment.env.HANDFAST_ADMIN_TOKEN]) {
    expect(everything.includes(secret)).toBe(false);
  }
});

it.skipIf(lacks('prometheus'))('gives data to every panel and alert on Prometheus', async () => {
  const read = (name: string) => readFile(`${OBSERVABILITY}/${name}`, 'utf8');
  const targets = [new URL(deployment.adminUrl).host, `127.0.0.1:${monitorPort}`];
  const config = `${deployment.folder}/prometheus.yml`;
  await writeFile(
    config,
    JSON.stringify({
      global: { scrape_interval: '1s', evaluation_interval: '1s' },
      rule_files: [`${OBSERVABILITY}/alerts.yml`],
      scrape_configs: [{ job_name: 'handfast', static_configs: [{ targets }] }],
    }),
  );
  const address = `127.0.0.1:${await freePort()}`;
  const prometheus = startProgram('prometheus', [
    `--config.file=${config}`,
    `--storage.tsdb.path=${deployment.folder}/prometheus`,
    `--web.listen-address=${address}`,
  ]);
  onTestFinished(() => prometheus.stop().then(() => {}));
  const api = async (path: string) =>
    ((await (await fetch(`http://${address}/api/v1/${path}`)).json()) as any).data;

  // Failures of recurring work have no series until there has been one.
  await deployment.sql('alter table ledger.follower rename to away');
  const { panels } = JSON.parse(await read('dashboard.json'));
  const queries = [
    ...panels.flatMap((panel) => panel.targets).map(({ expr }) => expr),
    // Without its threshold, a rule shows that its series exist.
    ...parse(await read('alerts.yml')).groups[0].rules.map(({ expr }) =>
      expr.replace(/[<>] [\d.]+\s*$/, ''),
    ),
  ].map((query) => encodeURIComponent(query.replaceAll('$__rate_interval', '1m')));
  for (const query of queries) {
    const result = async () => (await api(`query?query=${query}`)).result;
    await eventually(result, { message: decodeURIComponent(query), timeout: 40_000 }).not.toEqual(
      [],
    );
  }
  await deployment.sql('alter table ledger.away rename to follower');

  const missing = async () => (await api('rules')).groups[0].rules[0];
  await eventually(missing).toMatchObject({ health: 'ok', state: 'inactive' });
  await deployment.processes[0].end('SIGTERM');
  await eventually(missing).toMatchObject({ name: 'HandfastServiceMissing', state: 'pending' });
});
