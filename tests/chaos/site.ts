import { randomBytes } from 'node:crypto';
import { freePort, startPostgres } from '@handfast/local-servers';
import { startProxy } from '@handfast/testing/proxy';
import pg from 'pg';
import { adminOf } from '../support/admin.ts';
import { copyCluster } from '../support/cluster-template.ts';
import { type Launch, launch, run } from '../support/command.ts';
import { NATS_NODES, startNatsCluster } from './nats-cluster.ts';
import type { Reaper } from './reaper.ts';

export const SERVICES = ['identity', 'registry', 'policy', 'ledger', 'tasks', 'ingress'];

export type Site = Awaited<ReturnType<typeof startSite>>;

const urlAt = (port: number) => `http://127.0.0.1:${port}`;

/** Any of these, if it reached a service's session, would change what that reads or writes. */
const ODD_SETTINGS = [
  "DateStyle = 'SQL, DMY'",
  "TimeZone = 'Asia/Kathmandu'",
  'IntervalStyle = sql_standard',
  'bytea_output = escape',
  'default_transaction_isolation = serializable',
];

async function startDatabase(folder: string, reaper: Reaper) {
  await copyCluster(folder);
  const port = await freePort();
  async function start() {
    const started = await startPostgres(folder, { port });
    reaper.adoptPostgres(started.pid);
    return started;
  }
  let server = await start();
  /** The caller ends it. */
  async function session() {
    const client = new pg.Client(server.url);
    await client.connect();
    return client;
  }
  async function execute(statements: string[]) {
    const client = await session();
    for (const statement of statements) await client.query(statement);
    await client.end();
  }
  await execute([
    'create database staging',
    ...ODD_SETTINGS.map((setting) => `alter role handfast set ${setting}`),
  ]);
  return {
    /** The services' way to it. */
    proxy: await startProxy(server.url),
    session,
    start: async () => void (server = await start()),
    /** An immediate shutdown writes no checkpoint, so the next start is a recovery from a crash. */
    async crash() {
      process.kill(server.pid, 'SIGQUIT');
      await server.exited;
      reaper.adoptPostgres(undefined);
    },
  };
}

/** `surprises` gets a line for each process that ends unasked, or badly when it is asked. */
function replicaOf(
  service: string,
  name: string,
  options: Launch,
  reaper: Reaper,
  surprises: string[],
) {
  let running: ReturnType<typeof launch>;
  let asked: NodeJS.Signals | undefined;
  const replica = {
    service,
    name,
    log: '',
    serving: Promise.resolve(),
    start() {
      asked = undefined;
      running = launch(['serve', service], options);
      reaper.adopt(running.child);
      running.child.stderr.on('data', (text) => (replica.log += text));
      void running.ended.then(({ status, stderr }) => {
        if (asked === 'SIGKILL' || (asked && status === 0)) return;
        surprises.push(`${name} ended with status ${status}: ${stderr.slice(-500)}`);
      });
      replica.serving = running.printed(/"Serving\."/);
      // Whoever next needs the replica learns that it did not start.
      replica.serving.catch(() => {});
      return replica.serving;
    },
    signal: (signal: NodeJS.Signals) => running.child.kill(signal),
    end: (signal: NodeJS.Signals) => running.end((asked = signal)),
  };
  return replica;
}

/** Postgres, a NATS cluster and two processes of each service, all on loopback. */
export async function startSite(folder: string, reaper: Reaper, optimised: boolean) {
  const [postgres, nats] = await Promise.all([
    startDatabase(folder, reaper),
    startNatsCluster(folder, reaper),
  ]);
  const ports = [
    [await freePort(), await freePort()],
    [await freePort(), await freePort()],
  ];
  const ingresses = ports.map(([port, admin]) => ({ url: urlAt(port), adminUrl: urlAt(admin) }));
  const [{ url: publicUrl, adminUrl }] = ingresses;
  const token = randomBytes(16).toString('hex');
  const natsUrl = nats.map(({ url }) => url).join();
  const settings = {
    NATS_URL: natsUrl,
    HANDFAST_PUBLIC_URL: publicUrl,
    HANDFAST_MASTER_KEY: randomBytes(32).toString('hex'),
    HANDFAST_ADMIN_TOKEN: token,
    HANDFAST_HOST: '127.0.0.1',
    HANDFAST_RUNTIME_ALLOW_LIST: 'loopback',
    HANDFAST_TAP_REPLICAS: `${NATS_NODES}`,
  };

  const surprises: string[] = [];
  const replicas = SERVICES.flatMap((service) =>
    ports.map(([port, adminPort], index) => {
      const name = `${service}-${index + 1}`;
      const env = {
        ...settings,
        DATABASE_URL: `${postgres.proxy.url}?application_name=${name}`,
        HANDFAST_PORT: `${port}`,
        HANDFAST_ADMIN_PORT: `${adminPort}`,
      };
      return replicaOf(service, name, { env, optimised }, reaper, surprises);
    }),
  );
  await Promise.all(replicas.map((replica) => replica.start()));

  return {
    folder,
    postgres,
    nats,
    natsUrl,
    replicas,
    ingresses,
    token,
    surprises,
    /** Starts one more process, which the site does not count on. */
    launch(services: string[], overrides: Record<string, string>) {
      const started = launch(['serve', ...services], { env: { ...settings, ...overrides } });
      reaper.adopt(started.child);
      return started;
    },
    ...adminOf(adminUrl, token),
    run: (...words: string[]) =>
      run(words, { env: { HANDFAST_URL: adminUrl, HANDFAST_TOKEN: token } }),
    replicasOf: (wanted: string) => replicas.filter(({ service }) => service === wanted),
    allServing: () => Promise.all(replicas.map(({ serving }) => serving)),
  };
}
