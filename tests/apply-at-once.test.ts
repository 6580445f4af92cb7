import { writeFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { uniqueName } from './support/admin.ts';
import { run } from './support/command.ts';
import { listen } from './support/listener.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from './support/shared-gateway.ts';

const WRITES = /^\/v1\/(authority\/grants|invitations\/accept|peers)$/;

const [callee, caller] = [uniqueName('callee'), uniqueName('caller')];
let gateway: SharedGateway;
let peer: SdkAgent;

beforeAll(async () => {
  [gateway, peer] = await Promise.all([sharedGateway(), startSdkAgent()]);
});
afterAll(() => peer.stop());

/** Holds each write until the other run makes one like it, so both have planned before either acts. */
function startRelay() {
  const waiting = new Map<string, () => void>();
  return listen(async (request, response) => {
    const [path, body] = [request.url!, await text(request)];
    if (request.method === 'POST' && WRITES.test(path)) {
      const other = waiting.get(path);
      waiting.delete(path);
      await (other ? other() : new Promise<void>((go) => waiting.set(path, go)));
    }
    const answer = await gateway.request(path, body ? JSON.parse(body) : undefined);
    response.writeHead(answer.status, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer.body));
  });
}

async function applyTwice(expires: string) {
  const file = `${gateway.data}/${callee}.yaml`;
  await writeFile(
    file,
    `version: 1
agents: [{ name: ${callee} }, { name: ${caller} }]
guardrails:
  - { name: ${callee}, agent: ${callee}, policy: 'forbid (principal, action, resource); // ${expires}' }
grants: [{ agent: ${caller}, principal: 'did:web:${caller}.test', actions: [pay], expires: ${expires} }]
connections: [{ agent: ${callee}, peer: ${caller}, expires: ${expires} }]
peers: [{ agent: ${caller}, url: '${peer.url}', expires: ${expires} }]`,
  );
  const relay = await startRelay();
  async function idsApplied() {
    const env = { HANDFAST_URL: relay.url, HANDFAST_TOKEN: gateway.token };
    const { status, stdout, stderr } = await run(['apply', '-f', file, '--json'], { env });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return JSON.parse(stdout).items.map(({ id }) => id);
  }
  const [one, other] = await Promise.all([idsApplied(), idsApplied()]).finally(() => relay.stop());
  expect(one).toEqual(other);
}

/** Without the invitations that were withdrawn. */
const statusesIn = async (path: string) =>
  (await gateway.api(`/v1/${path}?agent=${caller}`)).items
    .filter(({ countersigner, status }) => countersigner !== null || status === 'proposed')
    .map(({ status }) => status)
    .sort();

it('makes nothing twice when two runs act on the same plan, and both finish', async () => {
  await applyTwice('10d');
  expect(await statusesIn('connections')).toEqual(['active', 'active']);
  expect(await statusesIn('authority/grants')).toEqual(['active']);
});

it('replaces nothing twice either', async () => {
  await applyTwice('20d');
  expect(await statusesIn('connections')).toEqual(['active', 'active', 'revoked', 'revoked']);
  expect(await statusesIn('authority/grants')).toEqual(['active', 'revoked']);
  expect((await gateway.api(`/v1/guardrails/${callee}`)).version).toBe(2);
});
