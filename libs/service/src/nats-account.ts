// Subjects are the same for every gateway, so two on one NATS account would answer each other's
// requests. Only what every release's NATS users may publish and hear is used to prevent that.

import { type Bus, presenceSubjectOf } from '@handfast/bus';
import { type LogName, LOGS, readLogOf, seekLogOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import {
  type Database,
  dataIdOf,
  EventLog,
  openDatabase,
  ownerOfStream,
} from '@handfast/event-log';
import { z } from 'zod';
import type { Service } from './bus-service.ts';
import { cannotUse, connectBus } from './connect.ts';
import {
  CommonSettings,
  DatabaseSettings,
  type Environment,
  PublicUrl,
  readSettings,
} from './settings.ts';

const ANNOUNCE_EVERY_MS = 2_000;
/** A replica that hangs must not keep its replacement from starting. */
const ASKING = { timeoutMs: 2_000 };

/** Tasks needs no public URL, and ingress has no data. */
const Settings = CommonSettings.extend({ HANDFAST_PUBLIC_URL: PublicUrl.optional() });

const Claim = z.object({
  service: z.string(),
  publicUrl: z.string().optional(),
  data: z.string().optional(),
  since: z.number(),
});
type Claim = z.infer<typeof Claim>;

const differ = (one?: string, other?: string): boolean => !!one && !!other && one !== other;

const otherData = (service: string): string =>
  `its ${service} service has other data than DATABASE_URL`;

/** How `other` shows itself to be of another gateway, if it does. */
function conflictOf(own: Claim, other: Omit<Claim, 'since'>): string | undefined {
  if (differ(own.publicUrl, other.publicUrl)) {
    return `its public URL is ${other.publicUrl}, not ${own.publicUrl}`;
  }
  return own.service === other.service && differ(own.data, other.data)
    ? otherData(own.service)
    : undefined;
}

function inUse(evidence: string): HandfastError {
  return new HandfastError(
    'cannot_start',
    `Another gateway is running on the NATS account at NATS_URL: ${evidence}. Give each gateway an account of its own.`,
  );
}

async function runningUrl(bus: Bus): Promise<string | undefined> {
  const first = { after: 0, types: ['GatewayInitialized'] };
  const page = await bus
    .call({ ...readLogOf('identity'), ...ASKING }, first)
    .catch(() => undefined);
  return (page?.events[0]?.data as { publicUrl?: string } | undefined)?.publicUrl;
}

/** This also tells a copy of the data from the original, once that has moved on. */
async function isAnotherLogServed(bus: Bus, log: LogName, db?: Database): Promise<boolean> {
  const head = await bus.call({ ...seekLogOf(log), ...ASKING }, {}).catch(() => undefined);
  if (!head?.id) return false;
  if (!db) return true;
  return !(await new EventLog(db, [], () => {}).has(head));
}

/** Throws if the account is another gateway's. It changes nothing, and needs no other service. */
export async function checkNatsAccount(
  bus: Bus,
  { name: service, migrations }: Service,
  environment: Environment,
): Promise<Claim> {
  const settings = readSettings(Settings, environment);
  const db =
    migrations && openDatabase(readSettings(DatabaseSettings, environment).DATABASE_URL, service);
  try {
    const data = db && (await dataIdOf(db, service));
    const log = LOGS.find((name) => name === service);
    const [publicUrl, isServed, owner] = await Promise.all([
      runningUrl(bus),
      log && isAnotherLogServed(bus, log, data ? db : undefined),
      // Calls do not depend on JetStream, so neither does a start.
      log && ownerOfStream(bus.connection, log).catch(() => undefined),
    ]);
    const own = { service, publicUrl: settings.HANDFAST_PUBLIC_URL, data, since: Date.now() };
    const conflict = conflictOf(own, { service, publicUrl });
    if (conflict) throw inUse(conflict);
    if (isServed) throw inUse(otherData(service));
    if (owner && owner !== data && !settings.HANDFAST_NATS_TAKE_OVER) {
      throw new HandfastError(
        'cannot_start',
        `The NATS account at NATS_URL belongs to another gateway: its ${service} stream was made from other data than DATABASE_URL. ` +
          'Give each gateway an account of its own. If the other is gone for good, start once with HANDFAST_NATS_TAKE_OVER=true, which replaces its streams.',
      );
    }
    return own;
  } catch (error) {
    return cannotUse('Postgres', 'DATABASE_URL')(error);
  } finally {
    await db?.destroy();
  }
}

function claimIn(announcement: string): Claim | undefined {
  try {
    return announcement.startsWith('{') ? Claim.parse(JSON.parse(announcement)) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Makes that check, and keeps the claim up. Two gateways can both pass it, as when they start
 * together or NATS has just come back empty. Then the later one is told to leave.
 */
export async function claimNatsAccount(
  service: Service,
  environment: Environment,
  leave: (reason: HandfastError) => void,
): Promise<{ stop(): Promise<void> }> {
  const bus = await connectBus(readSettings(Settings, environment).NATS_URL, service.name);
  const own = await checkNatsAccount(bus, service, environment).catch(async (error: unknown) => {
    await bus.close();
    throw error;
  });
  const announce = (): void => bus.notify(presenceSubjectOf(service.name), JSON.stringify(own));
  bus.onNotice(presenceSubjectOf('*'), (announcement) => {
    const other = claimIn(announcement);
    const conflict = other && conflictOf(own, other);
    if (!conflict) return;
    if (other.since <= own.since) leave(inUse(conflict));
    else announce();
  });
  announce();
  const announcing = setInterval(announce, ANNOUNCE_EVERY_MS).unref();
  return { stop: () => (clearInterval(announcing), bus.close()) };
}
