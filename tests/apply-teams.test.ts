import { mkdir, rm, writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { adminOf, type Pairing, uniqueName } from './support/admin.ts';
import { run } from './support/command.ts';
import { temporaryFolder } from './support/gateway.ts';
import { post, requestOf, send, textOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from './support/shared-gateway.ts';
import { until } from './support/until.ts';

// The tests follow one team's repository, in order.
let gateway: SharedGateway;
let agent: SdkAgent;
let folder: string;
let key: string;
let stranger: Pairing;
let foreign: string;

const team = uniqueName('team');
const [api, web, manual] = ['api', 'web', 'manual'].map((name) => `${team}-${name}`);

const write = (file: string, entries: object) =>
  writeFile(`${folder}/${file}`, JSON.stringify({ version: 1, ...entries }));
const writeApi = (more = {}) =>
  write('api.yaml', {
    agents: [
      { name: api, upstream: agent.url, credentialEnv: 'SECRET', disclosure: 'private', ...more },
    ],
  });
const writeWeb = () =>
  write('web/web.yml', {
    agents: [{ name: web }],
    connections: [{ agent: api, peer: web }],
    peers: [{ agent: web, url: agent.url, credentialEnv: 'SECRET' }],
    channels: [{ name: team, urlEnv: 'HOOK', secretEnv: 'SIGNING', events: ['key.expiring'] }],
  });

beforeAll(async () => {
  [gateway, agent, folder] = await Promise.all([
    sharedGateway(),
    startSdkAgent(),
    temporaryFolder(),
  ]);
  ({ key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: team }));
  stranger = await gateway.pair(agent.url);
  foreign = stranger.callee;
  await mkdir(`${folder}/web`);
  await Promise.all([writeApi(), writeWeb()]);
});
afterAll(() => Promise.all([agent?.stop(), rm(folder, { recursive: true })]));

const secretsOf = (letter: string) => ({
  SECRET: 's3cret',
  HOOK: `${agent.url}/hook`,
  SIGNING: `whsec_${letter.repeat(32)}`,
});

async function apply(token: string, flags: string[] = [], secrets: object = secretsOf('a')) {
  const env = { HANDFAST_URL: gateway.adminUrl, HANDFAST_TOKEN: token, ...secrets };
  const report = JSON.parse(
    (await run(['apply', '-f', folder, '--json', ...flags], { env })).stdout,
  );
  const changes = report.items
    ?.filter(({ action }) => action !== 'unchanged')
    .map(({ action, kind, changes }) => [action, kind, ...changes].join(' '));
  return { ...report, changes };
}

async function webToApi() {
  const [{ connectionId }] = (await gateway.api(`/v1/connections?agent=${api}&status=active`))
    .items;
  const { bearer } = await gateway.api(`/v1/connections/${connectionId}/token`, {});
  return { connectionId, bearer, baseUrl: `${gateway.publicUrl}/id/${api}/` };
}

it("applies a folder with an owner's key, and only that owner's entries", async () => {
  await write('more.yaml', {
    agents: [{ name: uniqueName('theirs'), owner: 'other' }],
    guardrails: [{ name: team, policy: 'forbid (principal, action, resource);' }],
    connections: [{ agent: api, peer: foreign }],
  });
  const { problems } = await apply(key);
  expect(problems.map(({ field, code }) => `${field} ${code}`)).toEqual([
    'agents[0].owner not_permitted',
    'guardrails not_permitted',
    'connections[0].peer agent_not_found',
  ]);
  await rm(`${folder}/more.yaml`);

  expect((await apply(key)).changes).toEqual([
    'create agent',
    'create agent',
    'create connection',
    'create peer',
    'create channel',
  ]);
  expect(textOf(await send(await webToApi(), 'hello'))).toBe('echo: hello');
});

it("plans with an auditor's key and no secret", async () => {
  const { key: auditor } = await gateway.api('/v1/api-keys', { role: 'auditor' });
  await writeApi({ upstream: `${agent.url}/v2` });
  expect(await apply(auditor, ['--owner', team, '--dry-run'], {})).toMatchObject({
    secretsCompared: false,
    changes: ['update agent address'],
  });
  await writeApi();

  const guess = { agent: web, url: agent.url, credential: 's3cret' };
  expect(
    (await adminOf(gateway.adminUrl, auditor).request('/v1/peers/compare', guess)).status,
  ).toBe(403);
});

it('shows a private agent only to those who may call it, whenever it became private', async () => {
  const { agentId, did } = await gateway.api(`/v1/agents/${api}`);
  const shown = (bearer?: string) =>
    Promise.all(
      [
        `/id/${api}/.well-known/agent-card.json`,
        `/id/${api}/.well-known/arp-card.json`,
        `/pair?peer=${encodeURIComponent(did)}`,
      ].map(async (path) => {
        const headers = {
          accept: 'application/json',
          ...(bearer && { authorization: `Bearer ${bearer}` }),
        };
        return (await (await fetch(gateway.publicUrl + path, { headers })).text()).includes(
          'Does what a test says',
        );
      }),
    );
  const listed = async () => (await fetch(`${gateway.publicUrl}/agents/${agentId}`)).status;
  const caller = await webToApi();

  expect([await listed(), ...(await shown())]).toEqual([404, false, false, false]);
  expect(await shown(stranger.bearer)).toEqual([false, false, false]);
  expect(await shown(caller.bearer)).toEqual([true, false, false]);
  const { key: other } = await gateway.api('/v1/api-keys', { role: 'owner', owner: foreign });
  expect(
    await adminOf(gateway.adminUrl, other).api(`/v1/parties/${encodeURIComponent(did)}`),
  ).toMatchObject({ isPrivate: true, name: null, description: null });
  const card = await fetch(`${caller.baseUrl}.well-known/agent-card.json`, {
    headers: { authorization: `Bearer ${caller.bearer}` },
  });
  expect(card.headers.get('cache-control')).toBe('private, no-cache');

  await gateway.api(`/v1/agents/${api}/refresh`, { disclosure: 'public' });
  expect([await listed(), ...(await shown())]).toEqual([200, true, true, true]);
  expect((await apply(key, [], secretsOf('b'))).changes).toEqual([
    'update agent disclosure',
    'update channel url or secret',
  ]);
  await gateway.api(`/v1/agents/${api}/keys/rotate`, {});
  await gateway.api(`/v1/agents/${api}/refresh`, {});
  expect([await listed(), ...(await shown())]).toEqual([404, false, false, false]);
});

it('prunes only what it made under the same owner, and brings that back with its entry', async () => {
  await gateway.api('/v1/agents', { name: manual, owner: team });
  const old = await webToApi();
  await rm(`${folder}/web/web.yml`);
  await writeApi({ owner: team });
  const { items } = await apply(gateway.token, ['--prune', '--dry-run']);
  expect(items.filter(({ name }) => name.includes(team))).toMatchObject([{ action: 'unchanged' }]);

  // An inventory is the owner's own word, and must not turn an admin's run on others.
  const asOwner = adminOf(gateway.adminUrl, key);
  const noteOf = (kind: string, state = 'made') => ({
    owner: team,
    add: [{ state, kind, id: foreign }],
  });
  await asOwner.api('/v1/inventory', noteOf('agent'));
  const refused = await Promise.all([
    asOwner.request('/v1/inventory', noteOf('guardrail')),
    asOwner.request('/v1/inventory', noteOf('grant', 'pruned')),
    asOwner.request('/v1/inventory', { ...noteOf('agent'), owner: foreign }),
    asOwner.request('/v1/inventory', { ...noteOf('agent'), owner: undefined }),
    asOwner.request(`/v1/inventory?owner=${foreign}`),
    asOwner.request(`/v1/agents/${foreign}/pruned`, { pruned: true }),
    asOwner.request(`/v1/connections/${stranger.connectionId}/prune`, {}),
  ]);
  expect(refused.map(({ status }) => status)).toEqual(Array(7).fill(403));
  const pruned = await apply(gateway.token, ['--prune', '--owner', team]);
  expect(pruned.changes).toEqual([
    'remove channel',
    'remove agent',
    'remove peer',
    'remove connection',
  ]);
  expect(pruned.unlisted).toMatchObject([{ name: manual, prunable: false }]);
  expect((await gateway.api(`/v1/agents/${web}`)).status).toBe('suspended');
  await gateway.api('/v1/freeze', { owner: team });
  const returned = await asOwner.request(`/v1/agents/${web}/pruned`, { pruned: false });
  expect(returned.body.error.message).toContain('only an admin');
  await gateway.api('/v1/unfreeze', { owner: team });
  expect((await post(old, requestOf('ListTasks', {}))).error).toBeDefined();

  await writeWeb();
  expect((await apply(key, ['--prune'])).changes).toEqual([
    'update agent status',
    'create connection',
    'create peer',
    'create channel',
  ]);
  expect(textOf(await send(await webToApi(), 'back'))).toBe('echo: back');
});

it('leaves what an operator has stopped as it is, with or without its entry', async () => {
  const { connectionId } = await webToApi();
  await gateway.api(`/v1/connections/${connectionId}/suspend`, {});
  await rm(`${folder}/web/web.yml`);
  expect((await apply(key, ['--prune'])).changes).toEqual([
    'remove channel',
    'remove agent',
    'remove peer',
    'held connection',
  ]);

  await gateway.api(`/v1/registry/agents/${web}/suspend`, {});
  await writeWeb();
  expect((await apply(key)).changes).toEqual([
    'held agent',
    'held connection',
    'held peer',
    'create channel',
  ]);
  await gateway.api(`/v1/channels/${team}/remove`, {});
});

it("lets an owner make an agent's key, with a label, an expiry and a last use", async () => {
  const env = { HANDFAST_URL: gateway.adminUrl, HANDFAST_TOKEN: key };
  const flags = [
    '--role',
    'agent',
    '--agent',
    api,
    '--label',
    ' CI ',
    '--expires',
    '30d',
    '--json',
  ];
  const made = JSON.parse((await run(['api-key', 'create', ...flags], { env })).stdout);
  const listed = async () => (await adminOf(gateway.adminUrl, key).api('/v1/api-keys')).items;
  expect((await listed()).map(({ role }) => role)).toEqual(['owner', 'agent']);
  const keys = async () => (await listed()).slice(1);
  expect(await keys()).toMatchObject([{ id: made.id, label: 'CI', lastUsedAt: null }]);
  expect(Date.parse(made.expiresAt) - Date.parse(made.createdAt)).toBeGreaterThan(29 * 86_400_000);

  await adminOf(gateway.adminUrl, made.key).api('/v1/session');
  await until('its use is noted', async () => (await keys())[0].lastUsedAt);

  const expiresAt = new Date(Date.now() + 3_000).toISOString();
  const brief = await gateway.api('/v1/api-keys', { role: 'worker', agent: api, expiresAt });
  await until('it has expired', async () => (await keys())[1].status === 'expired');
  expect((await adminOf(gateway.adminUrl, brief.key).request('/v1/session')).status).toBe(401);
});
