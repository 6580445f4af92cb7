import {
  GetGatewayKey,
  GetSealing,
  ListObserved,
  ListWatchedLogs,
  ListWitnesses,
} from '@handfast/contracts';
import { loadServices, SERVICE_NAMES, type ServiceName } from '@handfast/host';
import {
  CommonSettings,
  connectBus,
  DatabaseSettings,
  type Environment,
  PublicUrl,
} from '@handfast/service';
import { call } from '../admin/client.ts';
import { readPages } from '../admin/paging.ts';
import { examine, type Finding } from './findings.ts';
import { reportKeys, reportRewrap } from './keys.ts';
import { checkAccount, checkNats } from './nats.ts';
import { examineObserving } from './observing.ts';
import { checkSchema, checkServer, withSchema } from './postgres.ts';
import { checkPublicUrl } from './public-url.ts';
import { checkSettings } from './settings.ts';
import { examineWitnessing } from './witnesses.ts';

const hasFailed = (findings: Finding[]): boolean =>
  findings.some(({ status }) => status === 'fail');

/** Undefined unless identity is running. */
async function ownKeyOf(natsUrl: string): Promise<string | undefined> {
  const bus = await connectBus(natsUrl, 'ingress');
  const key = await bus.call(GetGatewayKey, { purpose: 'checkpoint' }).catch(() => undefined);
  await bus.close();
  return key?.x;
}

/** Nothing unless the ledger is running, and these services may ask it. */
async function haltOf(natsUrl: string, names: ServiceName[]): Promise<string | null> {
  const asker = names.find((name) => ['ingress', 'policy', 'ledger'].includes(name));
  if (!asker) return null;
  const bus = await connectBus(natsUrl, asker);
  const sealing = await bus.call(GetSealing, {}).catch(() => undefined);
  await bus.close();
  return sealing?.halted ?? null;
}

async function observingAt(natsUrl: string): Promise<Finding[]> {
  const bus = await connectBus(natsUrl, 'ingress');
  return examineObserving((page) => bus.call(ListObserved, page)).finally(() => bus.close());
}

async function witnessingAt(natsUrl: string): Promise<Finding[]> {
  const bus = await connectBus(natsUrl, 'ingress');
  return examineWitnessing(bus.call(ListWitnesses, {}), bus.call(ListWatchedLogs, {})).finally(() =>
    bus.close(),
  );
}

/** Looks at what `serve` would meet in this environment. A check whose setting is bad is left out. */
export async function examineEnvironment(
  names: ServiceName[],
  environment: Environment,
): Promise<Finding[]> {
  const [services, all] = await Promise.all([loadServices(names), loadServices(SERVICE_NAMES)]);
  const given = (name: string): string | undefined => environment[name]?.trim();
  const databaseUrl = DatabaseSettings.shape.DATABASE_URL.safeParse(given('DATABASE_URL')).data;
  const natsUrl = CommonSettings.shape.NATS_URL.safeParse(given('NATS_URL')).data;
  const publicUrl = PublicUrl.safeParse(given('HANDFAST_PUBLIC_URL')).data;

  async function examineData(url: string): Promise<Finding[]> {
    const findings = await examine('postgres', (report) => checkServer(url, report));
    if (hasFailed(findings)) return findings;
    for (const service of services.filter(({ migrations }) => migrations)) {
      const schema = await examine('postgres', (report) => checkSchema(url, service, report));
      findings.push(...schema);
      const { name, checkKeys } = service;
      if (!checkKeys || schema.some(({ status }) => status !== 'pass')) continue;
      const keys = await examine('keys', async (report) =>
        reportKeys(await withSchema(url, name, (db) => checkKeys(db, environment)), report),
      );
      findings.push(...keys);
    }
    return findings;
  }

  const [settings, data, nats] = await Promise.all([
    examine('settings', (report) => checkSettings(environment, services, all, report)),
    databaseUrl ? examineData(databaseUrl) : [],
    natsUrl ? examine('nats', (report) => checkNats(natsUrl, names, environment, report)) : [],
  ]);
  const findings = [...settings, ...data, ...nats];
  if (!hasFailed(findings)) {
    findings.push(
      ...(await examine('nats', (report) => checkAccount(services, environment, report))),
    );
  }
  const halted = natsUrl && !hasFailed(nats) && (await haltOf(natsUrl, names));
  if (halted) return [...findings, ...(await examine('gateway', async ({ fail }) => fail(halted)))];
  if (!publicUrl || !names.includes('ingress')) return findings;
  if (natsUrl && !hasFailed(nats))
    findings.push(...(await observingAt(natsUrl)), ...(await witnessingAt(natsUrl)));
  const ownKey = natsUrl && !hasFailed(nats) ? await ownKeyOf(natsUrl) : undefined;
  const reached = await examine('public-url', (report) =>
    checkPublicUrl(publicUrl, ownKey, report),
  );
  return [...findings, ...reached];
}

/** Looks at a running gateway from outside, as any other command finds it. */
export async function examineGateway(): Promise<Finding[]> {
  let running: { publicUrl: string; key: string | null } | undefined;
  const findings = await examine('gateway', async ({ pass, fail }) => {
    const { down, halted, vault, ...status } = await call('getStatus', {});
    if (vault) fail(vault);
    if (halted) fail(halted);
    else running = status;
    if (down.length === 0) pass('Every service answers, and can write to Postgres.');
    else
      fail(
        `No answer from ${down.join(', ')}, or no write to Postgres. Run \`handfast doctor SERVICE\` where each runs.`,
      );
  });
  if (!running) return findings;
  findings.push(...(await examineObserving((page) => call('listObserved', page))));
  // Not every role may see this, and an earlier release does not say it.
  const masterKey = await call('showMasterKey', {}).catch(() => undefined);
  if (masterKey)
    findings.push(...(await examine('keys', (report) => reportRewrap(masterKey, report))));
  const channels = await readPages({}, (page) => call('listChannels', page)).catch(() => undefined);
  findings.push(
    ...(await examine('channels', async ({ warn }) => {
      for (const { name, failure } of channels?.items ?? [])
        if (failure) warn(`The channel ${name} is failing. ${failure}`);
    })),
  );
  findings.push(
    ...(await examineWitnessing(call('listWitnesses', {}), call('listWatchedLogs', {}))),
  );
  const { publicUrl, key } = running;
  const reached = await examine('public-url', (report) =>
    checkPublicUrl(publicUrl, key ?? undefined, report),
  );
  return [...findings, ...reached];
}
