import { cp, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { afterAll, afterEach, expect, it } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { objectsIn, renderChart } from '../support/chart.ts';
import { ROOT, run } from '../support/command.ts';
import { execute } from '../support/programs.ts';
import { send, textOf } from '../support/rpc.ts';
import { inspect, printLogs, startHostAgent } from './podman.ts';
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
  const pairing = await adminOf('http://127.0.0.1:8081', atob(token)).pair(agent.url);
  return textOf(await send(pairing, 'from a pod'));
}

it.each([
  ['full', 'handfast-ingress'],
  ['small', 'handfast-all'],
])('runs the chart’s %s profile, and its test', async (profile, listening) => {
  const { objects, find } = await renderChart(
    'publicUrl=http://127.0.0.1:8080',
    `profile=${profile}`,
  );
  const { runToEnd } = await startPods(objects);
  expect(await makeCall(objects)).toBe('echo: from a pod');
  expect(await runToEnd(find('Pod', 'handfast-test'))).toContain('Every service answers');

  const { GlobalIPv6Address: address } = (await inspect(listening)).NetworkSettings.Networks.pods;
  for (const rest of ['8080/jwks.json', '8081/readyz']) {
    expect((await fetch(`http://[${address}]:${rest}`)).status).toBe(200);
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
  expect(await makeCall(objects)).toBe('echo: from a pod');
});
