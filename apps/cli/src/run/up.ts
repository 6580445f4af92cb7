import { resolve } from 'node:path';
import { HandfastError } from '@handfast/errors';
import { ServiceHost, SERVICE_NAMES, stopRequested } from '@handfast/host';
import {
  defaultDataDirectory,
  type LocalServer,
  lockDirectory,
  startNats,
  startPostgres,
} from '@handfast/local-servers';
import type { Environment } from '@handfast/service';
import { call } from '../admin/client.ts';
import { loopbackUrlOf, readLocalGateway, writeLocalGateway } from './data-folder.ts';
import { masterKeySettings } from './master-key.ts';
import { assertFree } from './ports.ts';
import { newSecrets } from './secrets.ts';

export interface UpOptions {
  data?: string;
  port?: number;
  adminPort?: number;
  demo?: boolean;
}

/** Takes something that has started. Such things are stopped in reverse order. */
type Keep = <Running extends { stop(): Promise<void> }>(running: Running) => Running;

const setting = (name: string): string | undefined => process.env[name]?.trim() || undefined;

export async function up(options: UpOptions): Promise<void> {
  const stopping = stopRequested();
  const started: { stop(): Promise<void> }[] = [];
  try {
    const servers = await start(options, (running) => (started.push(running), running));
    const failure = await Promise.race([stopping, ...servers.map(({ exited }) => exited)]);
    if (failure) throw new HandfastError('unavailable', failure);
  } finally {
    for (const running of started.reverse()) await running.stop();
  }
}

async function start(options: UpOptions, keep: Keep): Promise<LocalServer[]> {
  const directory = resolve(options.data ?? setting('HANDFAST_DATA') ?? defaultDataDirectory());
  const lock = await lockDirectory(directory);
  keep({ stop: () => lock.release() });

  const stored = await readLocalGateway(directory);
  const fresh = newSecrets();
  const masterKey =
    stored?.masterKey ?? (setting('HANDFAST_VAULT_KEY') ? undefined : fresh.masterKey);
  const secrets = { ...fresh, ...stored, masterKey };
  // The key must be safe before anything is encrypted under it.
  if (!stored) await writeLocalGateway(directory, secrets);
  const port = options.port ?? stored?.port ?? 8080;
  const adminPort = options.adminPort ?? stored?.adminPort ?? 8081;
  const adminToken = setting('HANDFAST_ADMIN_TOKEN') ?? secrets.adminToken;
  const publicUrl = setting('HANDFAST_PUBLIC_URL') ?? loopbackUrlOf(port);
  await assertFree({ '--port': port, '--admin-port': adminPort });

  const host = new ServiceHost(SERVICE_NAMES);
  const servers: LocalServer[] = [];
  async function urlOf(name: string, startServer: typeof startPostgres): Promise<string> {
    const configured = setting(name);
    if (configured) {
      console.error(`Using the server at ${name}.`);
      return configured;
    }
    const server = keep(await startServer(directory, { report: console.error }));
    servers.push(server);
    return server.url;
  }
  const environment: Environment = {
    ...process.env,
    DATABASE_URL: await urlOf('DATABASE_URL', startPostgres),
    NATS_URL: await urlOf('NATS_URL', startNats),
    HANDFAST_PUBLIC_URL: publicUrl,
    ...masterKeySettings(directory, secrets, setting),
    HANDFAST_ADMIN_TOKEN: adminToken,
    HANDFAST_HOST: '127.0.0.1',
    HANDFAST_PORT: `${port}`,
    HANDFAST_ADMIN_HOST: '127.0.0.1',
    HANDFAST_ADMIN_PORT: `${adminPort}`,
    HANDFAST_RUNTIME_ALLOW_LIST: `loopback ${setting('HANDFAST_RUNTIME_ALLOW_LIST') ?? ''}`,
    HANDFAST_REMOTE_ALLOW_LIST: `loopback ${setting('HANDFAST_REMOTE_ALLOW_LIST') ?? ''}`,
    HANDFAST_LOG_LEVEL: setting('HANDFAST_LOG_LEVEL') ?? 'warn',
  };

  // Whoever sees /readyz answer must find the folder naming this gateway.
  await writeLocalGateway(directory, { ...secrets, adminToken, adminPort });
  keep(await host.start(environment));
  // The keys in the folder are identity's to change from here on.
  await writeLocalGateway(directory, { adminToken, ...(await readLocalGateway(directory)), port });

  // From here on, the gateway is found as any other command would find it.
  Object.assign(process.env, {
    HANDFAST_URL: loopbackUrlOf(adminPort),
    HANDFAST_TOKEN: adminToken,
  });
  const link = await call('createSignInLink', {});
  console.log(`Handfast is running. Press Ctrl-C to stop it.
  Public  ${publicUrl}
  Admin   ${loopbackUrlOf(adminPort)}
  Data    ${directory}
This link opens the console, once. For another, run \`handfast console\`.
  ${link.url}`);
  if (directory !== defaultDataDirectory()) {
    console.log('Other handfast commands find it when HANDFAST_DATA names that folder.');
  }
  if (options.demo) {
    const { startDemo } = await import('./demo/demo.ts');
    keep(await startDemo(directory));
  }
  return servers;
}
