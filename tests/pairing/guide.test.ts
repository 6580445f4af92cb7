import { readFile } from 'node:fs/promises';
import { freePort } from '@handfast/local-servers';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { runExample } from '../runtimes/support.ts';
import { cleanEnvironment, ROOT } from '../support/command.ts';
import { type Partners, startPartners } from '../support/partners.ts';
import { execute } from '../support/programs.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let partners: Partners;
let agent: SdkAgent;

beforeAll(async () => {
  [partners, agent] = await Promise.all([
    startPartners({ HANDFAST_PAIRING_INBOX_SIZE: '3' }),
    startSdkAgent(),
  ]);
});
afterAll(() => Promise.all([partners.stop(), agent.stop()]));

it('runs the commands of the pairing guide', async () => {
  const guide = await readFile(`${ROOT}/docs/start/partner.md`, 'utf8');
  const [starting, ...blocks] = [...guide.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block);
  expect(starting.match(/handfast up /g)).toHaveLength(2);
  const port = await freePort();
  const [example] = starting.match(/(?<=^node examples\/).*/m)!;
  await runExample(example, { PORT: `${port}` }, onTestFinished).listening();

  const { provider, customer } = partners;
  const script = blocks
    .join('')
    .replaceAll('/tmp/acme', provider.data)
    .replaceAll('/tmp/globex', customer.data)
    .replaceAll('127.0.0.1:9000', `127.0.0.1:${port}`);
  const printed = await execute(
    'bash',
    ['-euc', `handfast() { node '${ROOT}/bin/handfast.js' "$@"; }\n${script}`],
    {
      cwd: provider.data,
      env: cleanEnvironment(),
    },
  );
  expect(printed).toContain('echo: Is invoice 17 paid?');
  expect(printed).toContain('echo: Hello from outside');
  expect((await customer.api('/v1/connections')).items).toMatchObject([{ status: 'revoked' }]);
}, 120_000);

it("bounds strangers' requests, which grant nothing", async () => {
  const { did } = await partners.provider.api('/v1/agents', {
    name: 'popular',
    upstream: agent.url,
  });
  const ask = (number) =>
    fetch(`${partners.provider.publicUrl}/pair?peer=${encodeURIComponent(did)}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'request', from: `did:web:stranger${number}.example` }),
    });
  const statuses = (await Promise.all([1, 2, 3, 4, 5, 6].map(ask))).map(({ status }) => status);
  expect(statuses.sort((a, b) => a - b)).toEqual([200, 200, 200, 429, 429, 429]);
  expect((await partners.provider.api('/v1/connections?agent=popular')).items).toEqual([]);
});
