import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startNats } from '@handfast/local-servers';
import { expect, it } from 'vitest';
import { Bus, connectionOptions } from './index.ts';

it.concurrent.for([
  ['nothing', 0],
  ['more than the socket holds', 32],
])('leaves a frozen server for another at once, with %s to send', async ([, megabytes], test) => {
  const folder = await mkdtemp(join(tmpdir(), 'handfast-bus-'));
  const servers = await Promise.all(['a', 'b'].map((name) => startNats(join(folder, name))));
  // Each has a password of its own, and a client takes only one.
  const urls = servers.map(({ url }) => new URL(url));
  let signingInTo = urls[0];
  const bus = await Bus.connect({
    ...connectionOptions(urls.map(({ host }) => `nats://${host}`).join(), 'test'),
    noRandomize: true,
    authenticator: () => ({ user: 'handfast', pass: decodeURIComponent(signingInTo.password) }),
  });
  test.onTestFinished(async () => {
    process.kill(servers[0].pid, 'SIGCONT');
    await bus.close();
    await Promise.all(servers.map((server) => server.stop()));
    await rm(folder, { recursive: true });
  });
  const statuses = [];
  void (async () => {
    for await (const { type } of bus.connection.status()) statuses.push(type);
  })();

  signingInTo = urls[1];
  process.kill(servers[0].pid, 'SIGSTOP');
  for (let sent = 0; sent < megabytes; sent += 1) bus.notify('news', 'x'.repeat(1e6));
  await test.expect.poll(() => statuses).toContain('reconnect');
  expect(bus.connection.getServer()).toBe(urls[1].host);
  expect(statuses.filter((type) => type === 'reconnecting')).toHaveLength(1);
});
