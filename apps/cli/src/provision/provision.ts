import { randomBytes } from 'node:crypto';
import { chmod, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { HandfastError, invalidRequest, messageOf } from '@handfast/errors';
import { SERVICE_NAMES } from '@handfast/host';
import { readStateFile, writeStateFile } from '@handfast/service/state-file';
import { UsageError } from '../usage.ts';
import { type Permissions, permissionsOf, TAP_PERMISSIONS } from './nats-permissions.ts';
import { roleOf, rolesScript } from './postgres-roles.ts';

export interface ProvisionOptions {
  out: string;
  postgres?: string;
  nats?: string;
}

interface State {
  postgres: string;
  nats: string;
  secrets: Record<string, string>;
}

const STATE_FILE = 'provision.json';
/** The secrets that a running deployment already has. */
const ADOPTED = { 'master key': 'HANDFAST_MASTER_KEY', 'admin token': 'HANDFAST_ADMIN_TOKEN' };
/** The settings that an operator replaces in the files themselves, by the service that has them. */
const REPLACED: Record<string, RegExp> = {
  identity: /^HANDFAST_(PREVIOUS_)?MASTER_KEY$|^(HANDFAST_(PREVIOUS_)?)?VAULT_/,
  ingress: /^HANDFAST_ADMIN_TOKEN$/,
};

type Values = Record<string, string | false | undefined>;

/**
 * Writing the first run's secrets again would destroy a new master key, and bring a stolen token
 * back. A file that is missing or empty gives nothing, and so is made as it first was.
 */
async function replacedIn(out: string): Promise<Record<string, Values>> {
  const present = await readdir(out);
  const replaced: Record<string, Values> = {};
  for (const [name, pattern] of Object.entries(REPLACED)) {
    if (!present.includes(`${name}.env`)) continue;
    const values = Object.entries(
      parseEnv((await readFile(join(out, `${name}.env`), 'utf8')).trim()),
    );
    if (values.length > 0)
      replaced[name] = Object.fromEntries(values.filter(([setting]) => pattern.test(setting)));
  }
  return replaced;
}

function withUser(urls: string, username: string, password: string): string {
  const signedIn = urls
    .split(/,(?=\s*\w+:\/\/)/)
    .map((url) => Object.assign(new URL(url), { username, password }).href);
  return signedIn.join(',');
}

/**
 * Values are bare, since `env $(cat FILE)` and Kustomize would keep quotes as part of them. The
 * former splits a bare value at a space, and Compose reads `$` and quotes in one.
 */
function envFile(values: Values): string {
  const lines = Object.entries(values).map(([name, value]) => {
    if (!value) return '';
    if (!/[^!-~]|[$'"`\\]/.test(value)) return `${name}=${value}\n`;
    const remedy = name.endsWith('_URL') ? 'Percent-encode it, as in %24' : 'Give another value';
    throw invalidRequest(
      `${name} holds a space, $, quote, backslash or character outside ASCII, which not every reader of an env file keeps. ${remedy}.`,
    );
  });
  return lines.join('');
}

/** Adds to `secrets` whichever it lacks. */
function filesOf(
  { postgres, nats, secrets }: State,
  replaced: Record<string, Values>,
): Record<string, string> {
  const secret = (name: string): string => (secrets[name] ??= randomBytes(32).toString('hex'));
  const databaseUrlOf = (name: string): string =>
    withUser(postgres, roleOf(name), secret(`postgres ${roleOf(name)}`));
  const natsUrlOf = (name: string): string => withUser(nats, roleOf(name), secret(`nats ${name}`));
  const natsUser = (name: string, permissions: Permissions): object => ({
    user: roleOf(name),
    password: secret(`nats ${name}`),
    permissions,
  });

  const services = SERVICE_NAMES.map((name): [string, string] => [
    `${name}.env`,
    envFile({
      NATS_URL: natsUrlOf(name),
      DATABASE_URL: name !== 'ingress' && databaseUrlOf(name),
      ...(replaced[name] ?? {
        HANDFAST_MASTER_KEY: name === 'identity' && secret('master key'),
        HANDFAST_ADMIN_TOKEN: name === 'ingress' && secret('admin token'),
      }),
    }),
  ]);
  const users = [
    ...SERVICE_NAMES.map((name) => natsUser(name, permissionsOf(name))),
    natsUser('tap', TAP_PERMISSIONS),
  ];
  return {
    ...Object.fromEntries(services),
    'migrate.env': envFile({ DATABASE_URL: databaseUrlOf('migrate') }),
    'tap.env': envFile({ NATS_URL: natsUrlOf('tap') }),
    'postgres.env': envFile({ POSTGRES_PASSWORD: secret('postgres superuser') }),
    'grafana.env': envFile({ GF_SECURITY_ADMIN_PASSWORD: secret('grafana') }),
    'postgres-roles.sql': rolesScript((role) => secret(`postgres ${role}`)),
    'nats-users.conf': `users: ${JSON.stringify(users, null, 2)}\n`,
  };
}

async function stateFor({ out, postgres, nats }: ProvisionOptions): Promise<State> {
  const stored = await readStateFile<State>(join(out, STATE_FILE));
  if (stored) return { ...stored, ...(postgres && { postgres }), ...(nats && { nats }) };
  if (!postgres || !nats) throw new UsageError('The first time, give --postgres and --nats.');
  await mkdir(out, { recursive: true });
  if ((await readdir(out)).length > 0) {
    throw invalidRequest(
      `${out} has files but no ${STATE_FILE}, and may hold a master key in use. Name a new folder.`,
    );
  }
  const secrets: State['secrets'] = {};
  for (const [name, setting] of Object.entries(ADOPTED)) {
    const inUse = process.env[setting]?.trim();
    if (inUse) secrets[name] = inUse;
  }
  return { postgres, nats, secrets };
}

function warningsOf({ nats }: State): string[] {
  if (!/[?&](creds|nkey)=/.test(nats)) return [];
  return [
    "Every NATS_URL, tap.env's too, names one credentials file, which NATS takes in place of the password. Give each service a file of its own at that path, with the permissions in nats-users.conf.",
  ];
}

/** Secrets that were made before are kept, so it is safe to repeat. */
export async function provision(
  options: ProvisionOptions,
): Promise<{ files: string[]; warnings: string[] }> {
  try {
    const state = await stateFor(options);
    const files = filesOf(state, await replacedIn(options.out));
    // The folder guards the files, since containers must read some under user ids of their own.
    await chmod(options.out, 0o700);
    await writeStateFile(join(options.out, STATE_FILE), state);
    for (const [name, text] of Object.entries(files)) {
      const path = join(options.out, name);
      await writeFile(path, text);
      await chmod(path, name.endsWith('.env') ? 0o600 : 0o644);
    }
    return { files: Object.keys(files), warnings: warningsOf(state) };
  } catch (cause) {
    if (cause instanceof HandfastError) throw cause;
    const message = `${options.out} was not written: ${messageOf(cause)}.`;
    throw new HandfastError('invalid_request', message, { cause });
  }
}
