import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { examine } from './findings.ts';
import { checkPublicUrl } from './public-url.ts';

it.each([
  [8, 'warn', 'allow 64 KiB of headers'],
  [64, 'pass', 'leads to a gateway'],
])('finds a proxy that takes %i KiB of headers', async (size, status, detail) => {
  const proxy = createServer({ maxHeaderSize: size * 1024 }, (_, response) =>
    response.end('{"keys":[{"crv":"Ed25519"}]}'),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  expect(
    await examine('public-url', (report) => checkPublicUrl(url, undefined, report)),
  ).toMatchObject([{ status, detail: expect.stringContaining(detail) }]);
});
