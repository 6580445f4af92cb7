import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cacheDirectory, findNats, freePort } from '@handfast/local-servers';
import { expect, onTestFinished } from 'vitest';

/** A NATS with this configuration, and a scratch folder. Both end with the test. */
export async function natsWith(config: object): Promise<{ url: string; folder: string }> {
  const folder = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  const listen = `127.0.0.1:${await freePort()}`;
  await writeFile(join(folder, 'nats.conf'), JSON.stringify({ listen, ...config }, null, 2));
  const server = spawn(await findNats(cacheDirectory()), ['-c', 'nats.conf'], { cwd: folder });
  const ended = once(server, 'exit');
  onTestFinished(async () => {
    server.kill();
    await ended;
    await rm(folder, { recursive: true });
  });
  let log = '';
  server.stderr.on('data', (text: Buffer) => (log += text.toString()));
  await expect.poll(() => log).toContain('Server is ready');
  return { url: `nats://${listen}`, folder };
}
