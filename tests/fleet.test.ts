import { execFile } from 'node:child_process';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { cleanEnvironment, COMMAND_FLAGS, ROOT, run } from './support/command.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { listen } from './support/listener.ts';
import { messageOf, rpc, stateOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let gateway: Gateway;
let agent: SdkAgent;
let cwd: string;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([startGateway(), startSdkAgent()]);
  cwd = `${gateway.data}/fleet`;
  await cp(`${ROOT}/examples/fleet`, cwd, { recursive: true });
  await edit('finance/finance.yaml', 'http://127.0.0.1:9000', agent.url);
});
afterAll(() => Promise.all([gateway?.stop(), agent?.stop()]));

async function edit(file: string, from: string | RegExp, to: string) {
  await writeFile(`${cwd}/${file}`, (await readFile(`${cwd}/${file}`, 'utf8')).replace(from, to));
}

async function shell(script: string) {
  const env = { ...cleanEnvironment(), HANDFAST_DATA: gateway.data };
  const handfast = `handfast() { node ${COMMAND_FLAGS.join(' ')} '${ROOT}/bin/handfast.js' "$@"; }`;
  return (await promisify(execFile)('bash', ['-ec', `${handfast}\n${script}`], { cwd, env }))
    .stdout;
}

/** The shell blocks of a page of the way in, with this gateway's and agent's addresses. */
async function blocksOf(page: string) {
  const text = (await readFile(`${ROOT}/docs/start/${page}.md`, 'utf8'))
    .replaceAll('http://127.0.0.1:8080', gateway.publicUrl)
    .replaceAll('http://127.0.0.1:9000', agent.url);
  return [...text.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block);
}

/** Gives the problems, or else each entry that is not unchanged. */
async function apply(token: string, ...flags: string[]) {
  const env = { HANDFAST_URL: gateway.adminUrl, HANDFAST_TOKEN: token };
  const { items, problems } = JSON.parse(
    (await run(['apply', '--json', ...flags], { cwd, env })).stdout,
  );
  if (problems) return problems.map(({ field, message }) => `${field}: ${message}`);
  return items
    .filter(({ action }) => action !== 'unchanged')
    .map(({ action, name, changes }) => [action, name, ...changes].join(' '));
}

async function isAnswered(account: string, callee: string) {
  const bearer = await readFile(`${cwd}/tokens/${account}`, 'utf8');
  const target = { baseUrl: `${gateway.publicUrl}/id/${callee}/`, bearer };
  const { result } = await rpc(target, 'SendMessage', { message: messageOf('hello') });
  return stateOf(result?.task) === 'COMPLETED';
}

describe("the guide's example", () => {
  const keyOf = async (owner: string) =>
    (await gateway.api('/v1/api-keys', { role: 'owner', owner })).key;

  it('follows the page on one agent, which works as it is written', async () => {
    const [starting, ...blocks] = await blocksOf('agent');
    expect(starting).toContain('handfast up\n');
    expect(await shell(blocks.join(''))).toMatch(/^echo: Hello\n[^]*^connection_revoked$/m);
  });

  it('works as it is written', async () => {
    const [script] = await blocksOf('fleet');
    const printed = await shell(script);
    expect(printed).toContain('echo: hello');
    expect(await isAnswered('support-triage', 'billing')).toBe(false);
  });

  it("passes a subject and a label to a renamed agent, with the team's own key", async () => {
    await edit('support/support.yaml', 'name: helpdesk', 'name: desk');
    await edit('support/support.yaml', 'name: triage', 'name: triage\n    labels: { tier: front }');
    expect(await apply(await keyOf('support'), '-f', 'support', '--prune')).toEqual([
      'create desk',
      'update triage labels',
      'remove helpdesk',
    ]);
    expect(await isAnswered('support-helpdesk', 'billing')).toBe(true);
    expect(await isAnswered('support-triage', 'billing')).toBe(true);
  });

  it("keeps an admin's run for one team from another's subjects and agreements", async () => {
    const entries = {
      issuers: [{ name: 'cluster', owners: { support: ['*'] } }],
      agents: [
        {
          name: 'spy',
          identities: [{ issuer: 'cluster', subject: 'system:serviceaccount:finance:x' }],
        },
      ],
      agreements: [
        { name: 'mine', agents: { owner: 'finance' }, peers: { owner: 'support' } },
        { name: 'within-finance', agents: { owner: 'support' }, peers: { owner: 'support' } },
      ],
    };
    await writeFile(`${cwd}/sly.yaml`, JSON.stringify({ version: 1, ...entries }));
    expect(await apply(gateway.token, '-f', 'sly.yaml', '--owner', 'support')).toEqual(
      [
        'issuers[0]: This run is for',
        'subject: The issuer cluster gives',
        'agreements[0].agents.owner:',
        'agreements[1].name:',
      ].map((text) => expect.stringContaining(text)),
    );
  });

  it('sets nothing again that an operator removed, until it is told to', async () => {
    const identity = { issuer: 'cluster', subject: 'system:serviceaccount:finance:forecasts' };
    await Promise.all([
      gateway.api('/v1/agreements/within-finance/remove', {}),
      gateway.api('/v1/agents/forecasts/identities/remove', identity),
    ]);
    const key = await keyOf('finance');
    expect(await apply(key, '-f', 'finance')).toEqual(['held forecasts', 'held within-finance']);

    await edit('finance/finance.yaml', /\n {2}# The callee[^]*/, '');
    expect(await apply(key, '-f', 'finance', '--reinstate', '--prune')).toEqual([
      'update forecasts identities',
      'create within-finance',
      'remove support-asks-billing',
    ]);
    expect(await isAnswered('support-triage', 'billing')).toBe(false);
  });
});

describe('a company of 50 agents in 8 teams', () => {
  const TEAMS = Array.from({ length: 8 }, (_, n) => `t${n}`);
  const MEMBERS = Array.from({ length: 50 }, (_, n) => ({ name: `a${n}`, owner: TEAMS[n % 8] }));
  const CALLED = new Set([...MEMBERS.slice(2, 16), ...MEMBERS.slice(42)].map(({ name }) => name));
  const accountOf = (n: number) => `${MEMBERS[n].owner}-a${n}`;

  async function writeCompany({ issuers = [], connections = [] }: Record<string, object[]> = {}) {
    const owners = Object.fromEntries(
      TEAMS.map((team) => [team, [`system:serviceaccount:${team}:*`]]),
    );
    const issuer = {
      name: 'cluster',
      issuer: 'https://kubernetes.default.svc',
      audience: 'handfast',
    };
    const write = (name: string, entries: object) =>
      writeFile(`${cwd}/company/${name}.yaml`, JSON.stringify({ version: 1, ...entries }));
    await write('platform', {
      issuers: [{ ...issuer, jwksFile: '../platform/cluster.jwks', owners }, ...issuers],
      connections,
    });
    for (const [n, team] of TEAMS.entries()) {
      const agents = MEMBERS.filter(({ owner }) => owner === team).map((member) => ({
        ...member,
        upstream: CALLED.has(member.name) ? agent.url : undefined,
        disclosure: 'private',
        identities: [
          { issuer: 'cluster', subject: `system:serviceaccount:${team}:${member.name}` },
        ],
      }));
      // Each team may call itself, and be called by the one before it.
      const agreements = [team, TEAMS.at(n - 1)].map((caller) => ({
        name: `${caller}-calls-${team}`,
        agents: { owner: team },
        peers: { owner: caller },
      }));
      await write(team, { agents, agreements });
    }
  }

  it('takes 16 agreements, and no secret of Handfast in any caller', async () => {
    await shell(
      `mkdir company; node cluster.mjs ${MEMBERS.map(({ name, owner }) => `${owner}:${name}`).join(' ')}`,
    );
    const bearers = new Set();
    const keys = await listen(async (request, response) => {
      bearers.add(request.headers.authorization);
      response.end(await readFile(`${cwd}/platform/cluster.jwks`));
    });
    onTestFinished(keys.stop);
    await writeFile(`${cwd}/company/bearer`, 's3cret\r\n');
    await writeCompany({
      issuers: [
        { name: 'old', issuer: keys.url, audience: 'a', jwksUrl: keys.url, bearerFile: 'bearer' },
      ],
      connections: [{ agent: 'a8', peer: 'a0' }],
    });
    const changes = await apply(gateway.token, '-f', 'company');
    expect(changes[0]).toBe('update cluster owners jwksFile');
    expect(changes.slice(1)).toHaveLength(1 + 50 + 16 + 1);
    expect([...bearers]).toEqual(['Bearer s3cret']);

    // A pair that had an entry of its own goes on under its team's agreement.
    await writeCompany();
    expect(await apply(gateway.token, '-f', 'company', '--prune')).toEqual([
      'remove old',
      'remove a0 -> a8',
    ]);
    expect((await gateway.api('/v1/issuers')).items).toMatchObject([{ name: 'cluster' }]);

    const each = (callers: number[], step: number) =>
      Promise.all(callers.map((n) => isAnswered(accountOf(n), `a${n + step}`)));
    const firsts = TEAMS.map((_, n) => n);
    expect(await each(firsts, 8)).toEqual(Array(8).fill(true));
    expect(
      await each(
        firsts.map((n) => n + 41),
        1,
      ),
    ).toEqual(Array(8).fill(true));
    expect(await each(firsts, 2)).toEqual(Array(8).fill(false));

    const authorization = `Bearer ${await readFile(`${cwd}/tokens/t0-a0`, 'utf8')}`;
    const cardOf = async (name: string) =>
      (
        await fetch(`${gateway.publicUrl}/id/${name}/.well-known/agent-card.json`, {
          headers: { authorization },
        })
      ).status;
    expect([await cardOf('a8'), await cardOf('a2')]).toEqual([200, 404]);

    const signed = (await gateway.api('/v1/connections?status=active&limit=200')).items;
    expect(signed.filter(({ agreement }) => agreement?.includes('-calls-'))).toHaveLength(16);
    const disclosures = (await gateway.records()).filter(({ type }) => type === 'BearerDisclosed');
    expect(disclosures).toEqual([]);
  });

  it.for(['identity', 'registry', 'policy'])(
    'leaves tables in %s that rebuild',
    async (service) => {
      const { tables } = await gateway.api(`/v1/services/${service}/rebuild`, { check: true });
      expect(tables).not.toEqual([]);
      expect(tables.filter(({ missing, unexpected }) => missing + unexpected !== 0)).toEqual([]);
    },
  );
});
