import { exec } from 'node:child_process';
import { readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv, promisify } from 'node:util';
import { freePort } from '@handfast/local-servers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { run } from './support/command.ts';
import { startDeployment } from './support/deployment.ts';
import { type Gateway, startGateway, temporaryFolder } from './support/gateway.ts';
import { stateOf } from './support/rpc.ts';

describe('up --demo', () => {
  let gateway: Gateway;
  beforeAll(async () => {
    gateway = await startGateway({ demo: true });
  });
  afterAll(() => gateway.stop());

  async function runCurlLine() {
    const [line] = /^KEY=[^]*'$/m.exec(gateway.process.output.stdout)!;
    return JSON.parse((await promisify(exec)(line)).stdout).result.task;
  }
  const ports = async () => [
    '--port',
    `${await freePort()}`,
    '--admin-port',
    `${await freePort()}`,
  ];

  it('makes three real calls, shows their records and prints a curl line that works', async () => {
    const { stdout } = gateway.process.output;
    expect(stdout).toMatch(/COMPLETED[^]*REJECTED[^]*AUTH_REQUIRED/);
    const decisions = await gateway.records({ kind: 'decision' });
    expect(decisions.map(({ reason }) => reason)).toEqual([
      'permitted',
      'policy_denied',
      'not_connected',
    ]);
    for (const { id } of decisions) expect(stdout).toContain(id);
    expect(stateOf(await runCurlLine())).toBe('COMPLETED');
  });

  it('fits a screen, but for the link and the folder', () => {
    const lines = gateway.process.output.stdout.trimEnd().split('\n');
    expect(lines.length).toBeLessThanOrEqual(24);
    const own = lines.filter((line) => !line.includes('#code=') && !line.includes(gateway.data));
    expect(own.filter((line) => line.length > 100)).toEqual([]);
  });

  it('keeps the data and repeats nothing when it is started again', async () => {
    const before = await gateway.records();
    await gateway.restart('SIGINT');
    expect(await gateway.records()).toEqual(before);
    expect(stateOf(await runCurlLine())).toBe('COMPLETED');
  });

  it('keeps its secrets from other users', async () => {
    for (const file of ['handfast.json', 'demo.json']) {
      expect((await stat(join(gateway.data, file))).mode & 0o077).toBe(0);
    }
  });

  it('names a port that is in use', async () => {
    const data = await temporaryFolder();
    onTestFinished(() => rm(data, { recursive: true }));
    const { port } = new URL(gateway.publicUrl);
    expect(await run(['up', '--data', data, ...(await ports()), '--port', port])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`Port ${port} is in use`),
    });
  });

  it('refuses a data folder that is in use, and leaves its gateway alone', async () => {
    const { status, stderr } = await run(['up', '--data', gateway.data, ...(await ports())]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(gateway.data)]);
    expect((await gateway.json('agent', 'list')).items).toHaveLength(3);
  });

  it('refuses another public URL, and says why', async () => {
    await gateway.process.end('SIGTERM');
    const { status, stderr } = await run(['up', '--data', gateway.data, ...(await ports())]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(gateway.publicUrl)]);
    await gateway.restart();
    expect(stateOf(await runCurlLine())).toBe('COMPLETED');
  });

  it('does not bring back an agreement that has been removed', async () => {
    await gateway.api('/v1/agreements/sales-asks-travel/remove', {});
    await gateway.restart();
    expect(gateway.process.output.stdout).toContain('may no longer call');
    expect(stateOf(await runCurlLine())).toBe('AUTH_REQUIRED');
  });
});

it('serves from the settings that init writes, after migrate', async () => {
  const deployment = await startDeployment();
  onTestFinished(deployment.stop);
  const file = join(deployment.folder, 'handfast.env');
  expect(await run(['init', '--out', file])).toMatchObject({ status: 0 });
  const written = await readFile(file, 'utf8');
  expect(await run(['init', '--out', file])).toMatchObject({ status: 1 });
  expect(await readFile(file, 'utf8')).toBe(written);

  const DATABASE_URL = `${deployment.env['DATABASE_URL']}?sslmode=prefer`;
  expect(await run(['migrate'], { env: { DATABASE_URL } })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('sslmode=prefer in DATABASE_URL does not check'),
  });
  expect(await deployment.sql('select from ledger.records')).toEqual([]);
  const serving = await deployment.serve(['all'], parseEnv(written) as Record<string, string>);
  await deployment.ready();
  expect(await serving.end('SIGTERM')).toMatchObject({ status: 0 });
});

it('names the settings that serve lacks', async () => {
  const { status, stderr } = await run(['serve', 'identity']);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/DATABASE_URL.*HANDFAST_MASTER_KEY/)]);
});
