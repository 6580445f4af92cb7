import { cp, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { afterAll, afterEach, expect, it, onTestFinished } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { startApiServer } from '../support/api-server.ts';
import { objectsIn, renderChart } from '../support/chart.ts';
import { ROOT, run } from '../support/command.ts';
import { execute } from '../support/programs.ts';
import { send, textOf } from '../support/rpc.ts';
import { AGENT_URL, expose, inspect, printLogs, startHostAgent } from './podman.ts';
import { removePods, startPods } from './pods.ts';

const agent = await startHostAgent();

afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await printLogs();
  await removePods();
});
afterAll(() => agent.stop());

/** Through the published ports, as by a port-forward. */
async function makeCall(objects: any[]) {
  const [token] = objects.flatMap(({ data }) => data?.HANDFAST_ADMIN_TOKEN ?? []);
  const { api, pair } = adminOf('http://127.0.0.1:8081', atob(token));
  const pairing = await pair(AGENT_URL);
  return { api, pairing, answer: textOf(await send(pairing, 'from a pod')) };
}

const TRIAL = 'publicUrl=http://127.0.0.1:8080';

it('runs the chart’s trial and its test, and takes a service account’s call', async () => {
  const cluster = await expose(await startApiServer(await mkdtemp(`${tmpdir()}/cluster-`)), 443);
  onTestFinished(() => cluster.stop().then(() => {}));
  const { objects, find } = await renderChart(TRIAL, 'clusterIdentities.enabled=true');
  const { runToEnd } = await startPods(objects, cluster);
  const { api, pairing, answer } = await makeCall(objects);
  expect(answer).toBe('echo: from a pod');
  expect(await runToEnd(find('Pod', 'handfast-test'))).toContain('Every service answers');

  await cluster.kubectl('create', 'serviceaccount', 'helpdesk');
  const token = await cluster.kubectl('create', 'token', 'helpdesk', '--audience=handfast');
  const subject = 'system:serviceaccount:default:helpdesk';
  await api(`/v1/agents/${pairing.caller}/identities`, { issuer: 'cluster', subject });
  const helpdesk = { baseUrl: pairing.baseUrl, bearer: token.trim() };
  expect(textOf(await send(helpdesk, 'as myself'))).toBe('echo: as myself');
});

it('runs the small profile and its test, and listens on IPv6', async () => {
  const { objects, find } = await renderChart(TRIAL, 'profile=small');
  const { runToEnd } = await startPods(objects);
  expect((await makeCall(objects)).answer).toBe('echo: from a pod');
  expect(await runToEnd(find('Pod', 'handfast-test'))).toContain('Every service answers');

  const { GlobalIPv6Address } = (await inspect('handfast-all')).NetworkSettings.Networks.pods;
  for (const rest of ['8080/jwks.json', '8081/readyz']) {
    expect((await fetch(`http://[${GlobalIPv6Address}]:${rest}`)).status).toBe(200);
  }
});

it('runs the Kustomize trial, on what `provision` writes', async () => {
  const folder = await mkdtemp(`${tmpdir()}/kustomize-`);
  const filter = (path: string) => !path.endsWith('/secrets');
  await cp(`${ROOT}/deploy/k8s`, folder, { recursive: true, filter });
  const cwd = `${folder}/overlays/trial`;
  const ca = '/etc/handfast/trust/ca.crt';
  const servers = [
    `--postgres=postgres://postgres:5432/handfast?sslmode=verify-full&sslrootcert=${ca}`,
    `--nats=tls://nats:4222?ca=${ca}`,
  ];
  expect(await run(['provision', '--out=secrets', ...servers], { cwd })).toMatchObject({
    status: 0,
  });
  await execute('./make-certificates.sh', ['secrets'], { cwd });

  const objects = objectsIn(await execute('kubectl', ['kustomize', cwd]));
  await startPods(objects);
  expect((await makeCall(objects)).answer).toBe('echo: from a pod');
});
