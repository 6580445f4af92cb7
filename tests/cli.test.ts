import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@handfast/local-servers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Pairing, uniqueName } from './support/admin.ts';
import { launch, librariesIn, run } from './support/command.ts';
import { type SharedGateway, sharedGateway } from './support/shared-gateway.ts';
import { listen } from './support/listener.ts';
import { send, stateOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let gateway: SharedGateway;
let agent: SdkAgent;
let pairing: Pairing;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
  pairing = await gateway.pair(agent.url);
});
afterAll(() => agent.stop());

const PERMIT_ALL = 'permit (principal, action, resource);';

/** What a command that must succeed shows to people. */
async function shown(...words: string[]) {
  const { status, stdout, stderr } = await gateway.run(...words);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

const propose = () => ['pair', 'propose', '--agent', pairing.callee, '--peer', pairing.caller];

async function saved(content: string | Buffer) {
  const path = join(gateway.data, uniqueName('policy'));
  await writeFile(path, content);
  return path;
}

describe('help and usage', () => {
  it('prints the version', async () => {
    const { status, stdout } = await run(['--version']);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^\d+\.\d+\.\d+\n$/)]);
  });

  it.each([
    ['agent', 'Name a command'],
    ['agnet list', 'Did you mean agent'],
    ['agent add', "missing required argument 'name'"],
    ['agent add a_b', 'letters, digits, hyphens and dots'],
    ['agent list --limit 0', 'whole number'],
    ['audit list --kind nonsense', 'decision'],
    ['pair propose --agent a', '--peer'],
    ['pair propose --agent a --peer b --expires 30', 'with its unit'],
    ['pair propose --agent a --peer b --obligation {', 'Give JSON'],
  ])('takes `%s` as wrong usage', async (line, cause) => {
    const { status, stdout, stderr } = await gateway.run(...line.split(' '), '--json');
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^(error|Usage):/)]);
    expect(JSON.parse(stdout)).toEqual({
      error: { code: 'invalid_request', message: expect.stringContaining(cause) },
    });
  });

  it.each([
    ['agent', 'nobody', 'agent_not_found'],
    ['agent', '..', 'agent_not_found'],
    ['scope', 'no.such.scope', 'not_found'],
  ])('says in both forms that there is no %s %s', async (kind, name, code) => {
    const { status, stdout, stderr } = await gateway.run('--json', kind, 'show', name);
    const { error } = JSON.parse(stdout);
    expect([status, error.code]).toEqual([1, code]);
    expect(stderr).toBe(`error: ${error.message}\n`);
  });
});

describe('finding the gateway', () => {
  const list = (env: Record<string, string>) => run(['agent', 'list'], { env });
  const at = (url: string, token = gateway.token) => ({ HANDFAST_URL: url, HANDFAST_TOKEN: token });

  it('takes the two variables, as people paste them, over the data folder', async () => {
    const env = at(` ${gateway.adminUrl}/ `, `${gateway.token}\r\n`);
    const { stdout } = await list({ ...env, HANDFAST_DATA: join(gateway.data, 'none') });
    expect(stdout).toContain(pairing.callee);
  });

  it.each<[string, () => Record<string, string> | Promise<Record<string, string>>]>([
    ['handfast up --data', () => ({ HANDFAST_DATA: join(gateway.data, 'none') })],
    ['but HANDFAST_TOKEN is not', () => ({ HANDFAST_URL: gateway.adminUrl })],
    ['but HANDFAST_URL is not', () => ({ HANDFAST_TOKEN: gateway.token })],
    ['http or https URL', () => at(gateway.adminUrl.replace('http://', ''))],
    ['refused the admin token', () => at(gateway.adminUrl, 'wrong')],
    ['No gateway answers', async () => at(`http://127.0.0.1:${await freePort()}`)],
    ['Set HANDFAST_URL to the admin listener', () => at(gateway.publicUrl)],
  ])('says "%s"', async (advice, envOf) => {
    const { status, stdout, stderr } = await list(await envOf());
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(advice)]);
  });

  it.each(['<html>', '{"items":3}'])('notices another server, which answers %s', async (body) => {
    const other = await listen((_, response) => response.end(body));
    const { status, stderr } = await list(at(other.url)).finally(() => other.stop());
    expect([status, stderr]).toEqual([1, expect.stringContaining('is not the admin API')]);
  });
});

describe('for people', () => {
  it('leads from a new agent to a call that works, and to its record', async () => {
    const name = uniqueName('billing');
    const added = await shown('agent', 'add', name, '--upstream', agent.url, '--owner', 'finance');
    expect(added).toMatch(/^Owner: +finance /m);
    expect(added).toContain(`handfast pair propose --agent ${name}`);

    const proposed = await shown('pair', 'propose', '--agent', name, '--peer', pairing.caller);
    const [, invitation] = proposed.match(/handfast pair accept '(.+)'/)!;
    const accepted = await shown('pair', 'accept', invitation, '--yes');
    const [, bearer] = accepted.match(/Authorization: Bearer (\S+)/)!;
    const [, id] = accepted.match(/handfast connection token (\S+)/)!;
    const [, baseUrl] = added.match(/^Base URL: +(\S+)/m)!;
    expect(stateOf(await send({ baseUrl, bearer }, 'hello'))).toBe('COMPLETED');
    expect(await shown('connection', 'token', id)).toBe(`${bearer}\n`);

    const records = await shown('audit', 'list', '--connection', id, '--kind', 'Decision');
    const [, record] = records.match(/UTC +(\S+) +CallDecided .* allow permitted$/m)!;
    expect(await shown('audit', 'explain', record)).toMatch(/^Allowed\..*permit.*hello/s);
  });

  it('lists agents in aligned columns, and shows and refreshes one', async () => {
    const [header, ...rows] = (await shown('agent', 'list')).trimEnd().split('\n');
    expect(new Set(rows.map((row) => row.indexOf('did:')))).toEqual(
      new Set([header.indexOf('DID')]),
    );
    const { did } = await gateway.api(`/v1/agents/${pairing.callee}`);
    expect(await shown('agent', 'show', did)).toContain(pairing.baseUrl);
    expect(await shown('agent', 'refresh', pairing.callee)).toContain('is up to date');
  });

  it('suspends, resumes and revokes a connection', async () => {
    const { connectionId: id } = await gateway.connect(pairing.callee);
    expect(await shown('connection', 'suspend', id)).toContain(`handfast connection resume ${id}`);
    expect(await shown('connection', 'list')).toMatch(new RegExp(`^${id} +suspended `, 'm'));
    expect(await shown('connection', 'resume', id)).toContain('is active');
    expect(await shown('connection', 'revoke', id)).toContain('is revoked');
    expect(await shown('connection', 'show', id)).toMatch(/is revoked.*May call.*permit/s);
    expect((await gateway.run('connection', 'resume', id)).status).toBe(1);
  });

  it("shows how much of a connection's quota is used", async () => {
    const obligations = [{ type: 'rate_limit', params: { max: 5, window: 'hour' } }];
    const own = await gateway.connect(pairing.callee, { obligations });
    await send(own, 'hello');
    expect(await shown('connection', 'usage', own.connectionId)).toMatch(/^\w+ +1 h +1 +5$/m);
  });

  it("changes an agent's standing in the registry", async () => {
    const { name, agentId } = await gateway.api('/v1/agents', { name: uniqueName('agent') });
    expect(await shown('registry', 'suspend', name)).toContain('handfast registry restore');
    expect(await shown('registry', 'show', agentId)).toMatch(/^Status: +suspended/m);
    expect(await shown('registry', 'restore', name)).toContain('is active');
    expect(await shown('registry', 'list')).toMatch(new RegExp(`^${agentId} +active `, 'm'));
    expect(await shown('registry', 'retire', name)).toContain('is retired');
  });
});

describe('pairing', () => {
  it.each([[[]], [['--json']]])('signs nothing unasked, given %j', async (flags) => {
    const { invitation, connectionId } = await gateway.json(...propose());
    const { status, stderr } = await gateway.run('pair', 'accept', invitation, ...flags);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/May call.*permit.*--yes/s)]);
    expect((await gateway.api(`/v1/connections/${connectionId}`)).status).toBe('proposed');
  });

  it('reads a policy saved on Windows as the clean one, and an expiry as a date', async () => {
    const file = await saved(`\uFEFF// Zoë's rule\r\n${PERMIT_ALL}\r\n`);
    expect(
      await gateway.json(...propose(), '--policy', file, '--expires', '2999-01-31'),
    ).toMatchObject({
      policies: [`// Zoë's rule\n${PERMIT_ALL}`],
      expires: '2999-01-31T00:00:00.000Z',
    });
  });

  it.each([
    ['is not UTF-8', () => saved(Buffer.from(`// Zoë\n${PERMIT_ALL}`, 'latin1'))],
    ['is over 128 KiB', () => saved(PERMIT_ALL.repeat(10_000))],
    ['no such file', async () => join(gateway.data, 'missing.cedar')],
  ])('names the fault of a policy file: %s', async (cause, fileOf) => {
    const { status, stderr } = await gateway.run(...propose(), '--policy', await fileOf());
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
  });

  it.each([
    ['--scope', 'no.such.scope', 'scope_invalid'],
    ['--obligation', '{"type":"sing","params":{}}', 'obligation_unsupported'],
  ])('hands %s to the gateway', async (flag, value, code) => {
    const { stdout } = await gateway.run(...propose(), flag, value, '--json');
    expect(JSON.parse(stdout).error.code).toBe(code);
  });
});

describe('output', () => {
  const hostile = 'a\x1b[2J\x9b\u202eb\nforged';
  const RAW = /[^\n\P{C}]|^forged/mu;

  it("shows other people's text as text, and keeps its value in JSON", async () => {
    const own = await gateway.connect(pairing.callee, { purpose: hostile });
    await send(own, hostile);
    const [decision] = await gateway.records({ connection: own.connectionId, kind: 'decision' });
    for (const words of [
      ['connection', 'show', own.connectionId],
      ['connection', 'show', own.connectionId, '--json'],
      ['audit', 'explain', decision.id],
    ]) {
      const text = await shown(...words);
      expect(text).toContain('a\\u001b[2J\\u009b\\u202eb');
      expect(text).not.toMatch(RAW);
    }
    expect((await gateway.json('connection', 'show', own.connectionId)).purpose).toBe(hostile);
  });

  it.each([
    ['a refusal', ['agent', 'show', hostile]],
    ['a usage error', [hostile]],
  ])('escapes what %s quotes', async (_, words) => {
    const { stderr } = await gateway.run(...words);
    expect(stderr).toContain('\\u202e');
    expect(stderr).not.toMatch(RAW);
  });

  describe('of a long list', () => {
    let list: string[];

    beforeAll(async () => {
      const own = await gateway.connect(pairing.callee);
      await Promise.all(Array.from({ length: 210 }, () => send(own, 'hello')));
      list = ['audit', 'list', '--connection', own.connectionId, '--kind', 'decision'];
    });

    it('arrives whole through a pipe', async () => {
      const { items, next_cursor } = await gateway.json(...list);
      expect([new Set(items.map(({ id }: any) => id)).size, next_cursor]).toEqual([210, null]);
    });

    it('stops at 50 for people, and says how to go on', async () => {
      const first = await shown(...list);
      expect(first.match(/CallDecided/g)).toHaveLength(50);
      const [, cursor] = first.match(/--cursor (\S+)/)!;
      expect((await gateway.json(...list, '--cursor', cursor)).items).toHaveLength(160);
    });

    it('ends quietly when the reader has left', async () => {
      const command = launch([...list, '--json'], { env: { HANDFAST_DATA: gateway.data } });
      command.child.stdout.destroy();
      expect(await command.ended).toMatchObject({ status: 0, stderr: '' });
    });
  });

  it("comes without loading the servers' libraries", async () => {
    const env = { HANDFAST_DATA: gateway.data, NODE_DEBUG: 'esm' };
    const loadedBy = async (...words) => librariesIn((await run(words, { env })).stderr);
    expect(await loadedBy('--help')).toEqual(['commander']);
    const loaded = await loadedBy('audit', 'list');
    expect(loaded).toContain('zod');
    expect(loaded.filter((name) => /^(@nestjs|pg$)/.test(name))).toEqual([]);
  });
});
