import { cp, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { ROOT } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { getTask, messageOf, rpc, send, stateOf, type Target, textOf } from '../support/rpc.ts';
import { blockOf, terminalIn } from './manual.ts';
import { inspect, podman, printLogs, startHostAgent } from './podman.ts';

// Each test goes on from the one before it, as a reader of docs/guides/deploy.md does.

const folder = await mkdtemp(`${tmpdir()}/compose-`);
const type = terminalIn(folder);
const agent = await startHostAgent();
let billing: Target;

beforeAll(async () => {
  const filter = (path: string) => !path.endsWith('/secrets');
  for (const name of ['deploy', 'docker-compose.yml', 'Dockerfile']) {
    await cp(`${ROOT}/${name}`, `${folder}/${name}`, { recursive: true, filter });
  }
});
beforeEach(({ onTestFailed }) => onTestFailed(printLogs));
afterAll(() => Promise.all([podman('rm', '--all', '--force', '--time=0'), agent.stop()]));

it('provisions, migrates and starts', async () => {
  expect(await type(blockOf('Compose'))).toMatch(/pass .*leads to this gateway/);

  const probe = `cat /proc/1/status; touch /app/x 2>&1 || true`;
  expect(await podman('exec', 'handfast-tasks-1', 'sh', '-c', probe)).toMatch(
    /Uid:\s1000[^]*CapBnd:\s0+\n[^]*NoNewPrivs:\s1\n[^]*Read-only file system/,
  );
});

it('adds an agent that runs on the host, and calls it', async () => {
  const printed = await type(blockOf('An agent on the host'));
  expect(printed).toContain('echo: Hello');
  billing = {
    baseUrl: 'http://127.0.0.1:8080/id/billing/',
    bearer: await type('printf %s "$BEARER"'),
  };
  expect(textOf(await send(billing, 'again'))).toBe('echo: again');
});

it('loses no call while containers stop under load', async () => {
  const [scale, stop] = blockOf('Replicas').trim().split('\n');
  const { Id } = await inspect('handfast-ingress-1');
  await type(scale);
  expect(await inspect('handfast-ingress-1')).toMatchObject({ Id });

  const outcomes: string[] = [];
  let isStopping = true;
  const callers = Array.from({ length: 4 }, async () => {
    while (isStopping) {
      const { result, error } = await rpc(billing, 'SendMessage', { message: messageOf('load') });
      outcomes.push(stateOf(result?.task) ?? error.message);
    }
  });
  await eventually(() => outcomes.length).toBeGreaterThan(20);
  await type(stop);
  const whenStopped = outcomes.length;
  await eventually(() => outcomes.length).toBeGreaterThan(whenStopped + 20);
  isStopping = false;
  await Promise.all(callers);

  expect(new Set(outcomes)).toEqual(new Set(['COMPLETED']));
  expect(agent.texts().filter((text) => text === 'load')).toHaveLength(outcomes.length);
  for (const name of ['handfast-policy-1', 'handfast-tasks-1']) {
    expect((await inspect(name)).State).toMatchObject({ Running: false, ExitCode: 0 });
  }
});

it('backs up, loses its volumes, restores, and verifies an export', async () => {
  const kept = await send(billing, 'before the backup');
  await type(blockOf('Backup'));
  const lost = await send(billing, 'after the backup');
  await type('docker compose down --volumes');

  await writeFile(`${folder}/docker-compose.override.yml`, blockOf('Restore', 'yaml'));
  await type(blockOf('Restore'));
  const given = await podman(
    'exec',
    'handfast-ledger-1',
    'sh',
    '-c',
    'cat $HANDFAST_KNOWN_CHECKPOINT',
  );
  expect(given).toMatch(/^127\.0\.0\.1:8080\/ledger\n/);
  expect(textOf(await getTask(billing, kept.id))).toBe('echo: before the backup');
  expect(await getTask(billing, lost.id)).toBeUndefined();
  const next = await send(billing, 'after the restore');

  await type(blockOf('Checking the ledger'));
  const exported = await readFile(`${folder}/audit.jsonl`, 'utf8');
  const isExported = ({ metadata }: any) => exported.includes(metadata.record_id);
  expect([kept, lost, next].map(isExported)).toEqual([true, false, true]);
});
