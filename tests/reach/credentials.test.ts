import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Provider from 'oidc-provider';
import { beforeAll, describe, expect, it } from 'vitest';
import { host, startWebhook } from '../runtimes/support.ts';
import { adminOf, uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { listen } from '../support/listener.ts';
import { send, stateOf } from '../support/rpc.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { addAs, closedOrigin, type Desk, deskOf, keeper, KINDS, startDesk } from './support.ts';

const SECRET = 'a secret + with & escapes';
const kept = keeper();
let gateway: SharedGateway;
let folder: string;
const pems: Record<string, string> = {};

async function issue(name: string, ...extra: string[]) {
  const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name}`;
  const files = ['-keyout', `${name}.key`, '-out', `${name}.crt`];
  await promisify(execFile)('openssl', [...words.split(' '), ...files, ...extra], { cwd: folder });
  for (const file of [`${name}.key`, `${name}.crt`])
    pems[file] = await readFile(join(folder, file), 'utf8');
}

beforeAll(async () => {
  gateway = await sharedGateway();
  await mkdir((folder = join(gateway.data, uniqueName('tls'))));
  const byCa = ['-CA', 'ca.crt', '-CAkey', 'ca.key'];
  await Promise.all([issue('ca'), issue('other')]);
  await issue('server', ...byCa, '-addext', 'subjectAltName=IP:127.0.0.1');
  await issue('client', ...byCa);
});

const tlsOptions = () => ({
  ca: pems['ca.crt'],
  cert: pems['client.crt'],
  key: pems['client.key'],
});

/** Takes only clients whose certificate the private CA has issued. */
async function startTlsDesk(desk?: Desk) {
  const agent = deskOf(desk);
  const options = { ca: pems['ca.crt'], cert: pems['server.crt'], key: pems['server.key'] };
  const server = createServer({ ...options, requestCert: true }, (...exchange) => {
    void agent.handler(...exchange);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return kept({ ...agent, url, stop: async () => server.close().closeAllConnections() });
}

/** A real authorization server, and the check that an agent makes of its tokens. */
async function startAuthorizationServer() {
  const server = kept(await listen((...exchange) => provider.callback()(...exchange)));
  const client = { client_id: 'handfast', client_secret: SECRET, scope: 'desk.call' };
  const provider = new Provider(server.url, {
    clients: [{ ...client, grant_types: ['client_credentials'], response_types: [] }],
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    scopes: ['desk.call'],
    ttl: { ClientCredentials: 600 },
  });
  const issued: { destroy(): Promise<void> }[] = [];
  provider.on('client_credentials.saved', (token) => issued.push(token));
  async function admits({ headers }: Pick<IncomingMessage, 'headers'>) {
    const token = await provider.ClientCredentials.find(headers.authorization?.slice(7) ?? '');
    return token?.scope === 'desk.call';
  }
  const options = {
    oauthTokenUrl: `${server.url}/token`,
    oauthClientId: 'handfast',
    oauthScopes: ['desk.call'],
    credential: SECRET,
  };
  return { ...server, issued, admits, options };
}

describe.concurrent.each(KINDS)('a %s', (kind) => {
  it('gets an access token, which is kept until it is refused', async () => {
    const login = await startAuthorizationServer();
    const agent = kept(await startDesk({ admits: login.admits }));
    const wrong = addAs(gateway, kind, agent.url, { ...login.options, credential: 'wrong' });
    await expect(wrong).rejects.toThrow('refused the client');

    const line = await addAs(gateway, kind, agent.url, login.options);
    const sendThree = async () =>
      (await Promise.all(['a', 'b', 'c'].map((text) => send(line, text)))).map(stateOf);
    const forTheCard = login.issued.length;
    expect(new Set(await sendThree())).toEqual(new Set(['COMPLETED']));
    expect(login.issued).toHaveLength(forTheCard + 1);

    await Promise.all(login.issued.map((token) => token.destroy()));
    expect(new Set(await sendThree())).toEqual(new Set(['COMPLETED']));
    expect([login.issued.length, agent.texts.length]).toEqual([forTheCard + 2, 6]);
    expect(JSON.stringify([line.added, agent.requests])).not.toContain(SECRET);
  });

  it('is reached through a private CA with a client certificate, which serve no other', async () => {
    const agent = await startTlsDesk({ card: { url: `${await closedOrigin()}/` } });
    const line = await addAs(gateway, kind, agent.url, tlsOptions());
    expect(stateOf(await send(line, 'hello'))).toBe('COMPLETED');
    expect(JSON.stringify(line.added)).not.toContain('BEGIN');

    const addWith = (options: object) => addAs(gateway, kind, agent.url, options);
    await expect(addWith({})).rejects.toThrow('give that CA');
    await expect(addWith({ ...tlsOptions(), ca: pems['other.crt'] })).rejects.toThrow(
      'give that CA',
    );
    await expect(addWith({ ca: pems['ca.crt'] })).rejects.toThrow('want a client certificate');
    await expect(addWith({ ...tlsOptions(), key: pems['other.key'] })).rejects.toThrow('belong');
  });

  it("cannot have its secrets put to another use by its owner's key", async () => {
    const [login, agent] = [await startAuthorizationServer(), await startTlsDesk()];
    const elsewhere = kept(await startDesk());
    const line = await addAs(gateway, kind, agent.url, { ...login.options, ...tlsOptions() });
    const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: line.name });
    const owner = adminOf(gateway.adminUrl, key);
    const change = async (changes: object) =>
      JSON.stringify(
        await (kind === 'peer'
          ? owner.request('/v1/peers', { agent: line.name, url: agent.url, ...changes })
          : owner.request(`/v1/agents/${line.name}/refresh`, changes)),
      );

    for (const changes of [
      { endpoint: elsewhere.url },
      { oauthTokenUrl: elsewhere.url },
      { ca: pems['other.crt'] },
      ...(kind === 'runtime' ? [{ upstream: elsewhere.url, dryRun: true }] : []),
    ]) {
      expect(await change(changes)).toContain('Give its credential again');
      expect(await change({ ...changes, credential: 'mine' })).toContain(
        'certificate and key again',
      );
    }
    expect(await change({ oauthTokenUrl: null })).toContain('Give its credential again');
    expect(elsewhere.requests).toEqual([]);
    expect(await change({ forwardHeaders: ['x-session-id'] })).toContain('"status":200');
    expect(stateOf(await send(line, 'hello'))).toBe('COMPLETED');
  });
});

it.concurrent(
  'gives a webhook a token, and tells a refused client from a server that is down',
  async () => {
    const login = await startAuthorizationServer();
    const webhook = kept(await startWebhook((response) => response.end()));
    const line = await host(gateway, { webhook: webhook.url, ...login.options });
    expect(stateOf(await send(line, 'hello'))).toBe('COMPLETED');
    expect(await login.admits({ headers: webhook.headers[0] })).toBe(true);

    for (const [changes, reason] of [
      [{ credential: 'wrong' }, 'runtime_unauthorized'],
      [{ credential: SECRET, oauthTokenUrl: await closedOrigin() }, 'runtime_unreachable'],
    ] as const) {
      const { warnings } = await gateway.api(`/v1/agents/${line.callee}/refresh`, changes);
      expect(warnings).toEqual([expect.stringContaining('No access token')]);
      await eventually(async () => (await send(line, 'again')).metadata.reason).toBe(reason);
    }
  },
);

it.concurrent('takes the same from flags and from a file, with PEM as people save it', async () => {
  const login = await startAuthorizationServer();
  const agent = await startTlsDesk({ admits: login.admits });
  const { oauthTokenUrl } = login.options;
  const name = uniqueName('desk');
  const bundle = ['Bag Attributes', pems['client.key'], pems['ca.crt'], pems['client.crt']];
  const files = {
    'secret.txt': `${SECRET}\r\n`,
    'windows.pem': `\uFEFF${pems['ca.crt']!.replaceAll('\n', ' \r\n').trim()}`,
    'bundle.pem': bundle.join('\n').replaceAll('\n', '\n  '),
    'team.yaml': `version: 1
agents:
  - name: ${name}
    upstream: ${agent.url}
    endpoint: ${agent.url}
    credentialFile: secret.txt
    oauthTokenUrl: ${oauthTokenUrl}
    oauthClientId: handfast
    oauthScope: desk.call
    caFile: windows.pem
    certFile: bundle.pem
    keyFile: bundle.pem
    forwardHeader: [X-B, X-A]`,
  };
  for (const [file, text] of Object.entries(files)) await writeFile(join(folder, file), text);
  const apply = async () => (await gateway.json('apply', '-f', join(folder, 'team.yaml'))).items;
  expect(await apply()).toMatchObject([{ action: 'create', warnings: [] }]);
  expect(stateOf(await send(await gateway.connect(name), 'hello'))).toBe('COMPLETED');

  const flags = {
    upstream: agent.url,
    endpoint: agent.url,
    'credential-file': join(folder, 'secret.txt'),
    'oauth-token-url': oauthTokenUrl,
    'oauth-client-id': 'handfast',
    'oauth-scope': 'desk.call',
    'ca-file': join(folder, 'ca.crt'),
    'cert-file': join(folder, 'bundle.pem'),
    'key-file': join(folder, 'client.key'),
    'forward-header': 'x-a',
  };
  const words = Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, value]);
  const [again, added] = await Promise.all([
    apply(),
    gateway.json('agent', 'add', name, ...words, '--forward-header', 'x-b'),
  ]);
  expect(again).toMatchObject([{ action: 'unchanged' }]);
  expect(added.runtime).toMatchObject({
    hasClientCertificate: true,
    forwardHeaders: ['x-a', 'x-b'],
  });
});
