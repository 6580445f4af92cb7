import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
import { freePort } from '@handfast/local-servers';
import { Agent, request } from 'undici';
import { vi } from 'vitest';
import { ROOT } from './command.ts';
import { temporaryFolder } from './gateway.ts';

export type Vault = Awaited<ReturnType<typeof startVault>>;

/** A real Vault over TLS, with the key `transit/handfast` and the manual's policy for it. */
export async function startVault() {
  const [folder, port, root] = [await temporaryFolder(), await freePort(), randomUUID()];
  const flags = [
    '-dev-tls',
    '-dev-no-store-token',
    `-dev-tls-cert-dir=${folder}`,
    `-dev-root-token-id=${root}`,
    `-dev-listen-address=127.0.0.1:${port}`,
  ];
  const env = { PATH: process.env.PATH, HOME: folder };
  const server = spawn('vault', ['server', ...flags], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(server, 'close');
  let printed = '';
  server.stdout.setEncoding('utf8').on('data', (text) => (printed += text));
  const [, unsealKey] = await vi.waitUntil(() => /Unseal Key: (\S+)\n/.exec(printed), {
    timeout: 60_000,
  });
  const access = {
    VAULT_ADDR: `https://127.0.0.1:${port}`,
    VAULT_CACERT: `${folder}/vault-ca.pem`,
  };
  const dispatcher = new Agent({ connect: { ca: await readFile(access.VAULT_CACERT) } });

  /** As root: a GET, or with a body a POST. */
  async function api(path: string, body?: object) {
    const response = await request(`${access.VAULT_ADDR}/v1/${path}`, {
      dispatcher,
      headers: { 'x-vault-token': root },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    const text = await response.body.text();
    if (response.statusCode >= 300) throw new Error(`${path}: ${text}`);
    return text && JSON.parse(text);
  }

  const [, policy] = /```hcl\n(.*?)```/s.exec(
    await readFile(`${ROOT}/docs/guides/keys.md`, 'utf8'),
  )!;
  await api('sys/mounts/transit', { type: 'transit' });
  await api('transit/keys/handfast', {});
  await api('sys/policies/acl/handfast', { policy });

  return {
    access,
    folder,
    api,
    token: async (options = {}): Promise<string> =>
      (await api('auth/token/create', { policies: ['handfast'], ...options })).auth.client_token,
    async whileSealed(meanwhile: () => Promise<void>) {
      await api('sys/seal', {});
      await meanwhile().finally(() => api('sys/unseal', { key: unsealKey }));
    },
    async stop() {
      server.kill('SIGKILL');
      await Promise.all([ended, dispatcher.destroy()]);
      await rm(folder, { recursive: true });
    },
  };
}
