import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheDirectory, findNats, freePort } from '@handfast/local-servers';
import type { Reaper } from './reaper.ts';
import { until } from '../support/until.ts';

export const NATS_NODES = 3;

/** Three nodes with JetStream, and otherwise NATS's defaults. */
export async function startNatsCluster(folder: string, reaper: Reaper) {
  const program = await findNats(cacheDirectory());
  const password = randomBytes(16).toString('hex');
  await writeFile(
    join(folder, 'nats.conf'),
    JSON.stringify({ jetstream: {}, authorization: { user: 'handfast', password } }, null, 2),
  );

  const places = [];
  for (let number = 1; number <= NATS_NODES; number += 1) {
    const route = `nats://route:${password}@127.0.0.1:${await freePort()}`;
    places.push({ name: `nats-${number}`, port: await freePort(), route });
  }
  const routes = places.map(({ route }) => route).join();

  const nodes = places.map(({ name, port, route }) => {
    const store = join(folder, name);
    const options = { config: 'nats.conf', addr: '127.0.0.1', port, name, store_dir: store };
    const args = Object.entries({ ...options, cluster_name: 'chaos', cluster: route, routes }).map(
      ([option, value]) => `--${option}=${value}`,
    );
    let child: ReturnType<typeof spawn>;
    let ended: Promise<unknown>;
    const node = {
      name,
      log: '',
      url: `nats://handfast:${password}@127.0.0.1:${port}`,
      async start() {
        child = spawn(program, args, { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
        ended = once(child, 'close');
        reaper.adopt(child);
        const from = node.log.length;
        child.stderr?.setEncoding('utf8').on('data', (text) => (node.log += text));
        await until(`${name} is ready`, () => node.log.includes('Server is ready', from));
      },
      signal: (signal: NodeJS.Signals) => child.kill(signal),
      kill: () => (child.kill('SIGKILL'), ended),
      wipe: () => rm(store, { recursive: true }),
    };
    return node;
  });

  await Promise.all(nodes.map((node) => node.start()));
  return nodes;
}
