import { randomBytes } from 'node:crypto';
import { connectionOptions } from '@handfast/bus';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { launch, run } from '../support/command.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';

let production: Deployment;
let staging: Record<string, string>;
let nats: Awaited<ReturnType<typeof connect>>;
let serving: ReturnType<typeof launch>;

async function newDatabase(name: string) {
  await production.sql(`create database ${name}`);
  return Object.assign(new URL(production.env.DATABASE_URL), { pathname: name }).href;
}

beforeAll(async () => {
  production = await startDeployment();
  serving = await production.serve(['identity', 'policy']);
  nats = await connect(connectionOptions(production.env.NATS_URL, 'test'));
  staging = {
    DATABASE_URL: await newDatabase('staging'),
    HANDFAST_MASTER_KEY: randomBytes(32).toString('hex'),
  };
  await eventually(async () => (await stream()).state.messages).toBeGreaterThan(0);
});
afterAll(() => nats.close().finally(production.stop));

const stream = async () => (await jetstreamManager(nats)).streams.info('HANDFAST_IDENTITY');

async function refusalOf(words: string[], overrides: Record<string, string>) {
  const { status, stdout, stderr } = await run(words, { env: { ...production.env, ...overrides } });
  expect(status).toBe(1);
  return stdout + stderr;
}

it('refuses a second gateway beside a running one, before any of its services serves', async () => {
  const before = await stream();
  const forced = { ...staging, HANDFAST_NATS_TAKE_OVER: 'true' };
  const elsewhere = { HANDFAST_PUBLIC_URL: 'https://staging.invalid' };
  const [all, doctor, ingress] = await Promise.all([
    refusalOf(['serve', 'all'], forced),
    refusalOf(['doctor', 'identity'], staging),
    refusalOf(['serve', 'ingress'], elsewhere),
  ]);
  expect(all).toMatch(/Another gateway is running .* has other data/);
  expect(doctor).toMatch(/fail +nats +Another gateway is running/);
  expect(ingress).toContain(
    `its public URL is ${production.publicUrl}, not https://staging.invalid`,
  );
  expect(all + ingress).not.toContain('Serving.');
  expect(await stream()).toMatchObject({ created: before.created });
});

it('ends the later of two that have both started', async () => {
  // The ledger has no log to compare and no stream.
  const first = await production.serve(['ledger']);
  expect(await refusalOf(['serve', 'ledger'], staging)).toContain(
    'its ledger service has other data',
  );
  expect((await first.end('SIGTERM')).status).toBe(0);
});

it("keeps a stopped gateway's account for it, until another is told to take it over", async () => {
  const before = await stream();
  expect((await serving.end('SIGTERM')).status).toBe(0);
  const refusal = /belongs to another gateway.* HANDFAST_NATS_TAKE_OVER=true/;
  expect(await refusalOf(['serve', 'identity'], staging)).toMatch(refusal);
  expect(await stream()).toMatchObject({ created: before.created });

  const taker = await production.serve(['identity'], {
    ...staging,
    HANDFAST_NATS_TAKE_OVER: 'true',
  });
  await eventually(async () => (await stream()).created).not.toBe(before.created);
  await taker.end('SIGTERM');
  expect(await refusalOf(['serve', 'identity'], {})).toMatch(refusal);
  await production.serve(['identity'], staging);
});
