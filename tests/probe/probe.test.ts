import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { run } from '../support/command.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { lacks } from '../support/programs.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { startDns, startTlsFront } from './fixtures.ts';

const HOSTS = {
  'good.agent': 'good.agent',
  'good.mirror.test': 'good.agent',
  'broken.agent': 'broken.agent',
};

let gateway: SharedGateway;
let agent: SdkAgent;
let front;
let dns;
let heard = '';
let editCard: ((card: any) => object) | undefined;

/** One fault for each probe. */
const FAULTS = {
  '/.well-known/arp.json': ({ body }) => ({ body: body.replace('"0.1"', '"9"') }),
  '/.well-known/did.json': ({ body }) => ({ body: body.replace('DIDCommMessaging', 'AgentCard') }),
  '/.well-known/revocations.json': () => ({ body: '{}' }),
  '/.well-known/agent-card.json': ({ body }) => ({ body: body.replace('Test agent', 'Edited') }),
  '/health': () => ({ body: JSON.stringify({ cert_fingerprint: '0'.repeat(64) }) }),
  '/registrar': () => ({ body: 'Verify with Self.xyz.' }),
  '/didcomm': () => ({ status: 202 }),
  '/a2a': ({ body }) => ({ body: (heard ||= body) }),
};

describe.skipIf(lacks('openssl'))('handfast probe', () => {
  beforeAll(async () => {
    [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
    const [{ owner }] = await Promise.all(
      ['good.agent', 'broken.agent'].map((name) =>
        gateway.api('/v1/agents', { name, upstream: agent.url }),
      ),
    );
    front = await startTlsFront(gateway, HOSTS, (name, path, answer) => ({
      ...answer,
      ...(name === 'broken.agent' && FAULTS[path]?.(answer)),
      ...(editCard &&
        path.endsWith('agent-card.json') && {
          body: JSON.stringify(editCard(JSON.parse(answer.body))),
        }),
    }));
    const at = (name) => `https://${name}:${front.port}`;
    dns = await startDns({
      '_arp.good.agent': 'v=1; caps=didcomm,a2a; pdp=cedar',
      '_did.good.agent': `did=did:web:good.agent; fp=sha256:${'a'.repeat(64)}`,
      '_didcomm.good.agent': `url=${at('good.agent')}/didcomm; v=2`,
      '_revocation.good.agent': `url=${at('good.agent')}/.well-known/revocations.json; poll=300`,
      '_principal.me.good.agent': `did=${owner.did}; rep=${at('good.agent')}/representation.jwt`,
      '_arp.broken.agent': 'v=2',
      '_principal.me.broken.agent': `did=did:key:z1; rep=${at('broken.agent')}/representation.jwt`,
    });
  });
  afterAll(() => Promise.all([agent, front, dns].map((server) => server.stop())));

  async function probe(target, ...flags) {
    const env = {
      HANDFAST_DATA: gateway.data,
      HANDFAST_MIRROR_SUFFIX: 'mirror.test',
      NODE_EXTRA_CA_CERTS: front.cert,
    };
    const { status, stdout } = await run(
      ['probe', target, '--dns', dns.address, '--json', ...flags],
      { env },
    );
    const { probes, counts } = JSON.parse(stdout);
    const rest = probes.filter((one) => one.status !== 'pass');
    return {
      status,
      counts,
      rest: Object.fromEntries(rest.map((one) => [one.name, `${one.status}: ${one.detail}`])),
    };
  }
  const wholly = (name) =>
    probe(
      `${name}:${front.port}`,
      '--pair',
      '--owner',
      'me',
      '--registrar',
      `https://${name}:${front.port}/registrar`,
    );
  const like = (patterns) =>
    Object.fromEntries(
      Object.entries(patterns).map(([name, one]: any) => [name, expect.stringMatching(one)]),
    );

  it('passes a good host on all twelve, and leaves no connection open', async () => {
    expect(await wholly('good.agent')).toEqual({
      status: 0,
      rest: {},
      counts: { pass: 12, fail: 0, warn: 0, skip: 0 },
    });
    expect((await gateway.api('/v1/connections?status=active&agent=good.agent')).items).toEqual([]);
  });

  it('finds each fault of a broken host', async () => {
    const { status, rest } = await wholly('broken.agent');
    expect(status).toBe(1);
    expect(rest).toEqual(
      like({
        dns: /^fail: The TXT record _arp/,
        'well-known': /^fail: arp\.json.*version/,
        'did-resolution': /^fail: .*DIDCommMessaging/,
        'tls-fingerprint': /^fail: The certificate is/,
        'didcomm-probe': /^fail: .*HTTP 202/,
        'pairing-probe': /^fail: revocations\.json/,
        revocation: /^fail: revocations\.json/,
        'cross-connection': /^fail: .*learns the secret/,
        'principal-identity-method': /^fail: .*does not resolve/,
        'no-selfxyz-prompt': /^warn: .*mentions/,
        'representation-jwt-signer-binding': /^fail: .*not issued by/,
        'a2a-card': /^fail: .*bad_signature/,
      }),
    );
  });

  // The official SDK still verifies each of these.
  it.each([
    [/bad_signature/, { url: 'https://other.test/' }],
    [/securityRequirements/, { securityRequirements: [{ schemes: { arp: { list: ['a2a'] } } }] }],
  ])('fails a card that upstream would refuse: %s', async (detail, changes) => {
    editCard = (card) => ({ ...card, ...changes });
    const { rest } = await probe(`good.agent:${front.port}`).finally(() => (editCard = undefined));
    expect(rest['a2a-card']).toMatch(detail);
  });

  it('goes by the mirror, and counts no skipped probe as passed', async () => {
    const { status, counts, rest } = await probe(
      ` Good.Agent:${front.port} `,
      '--resolver',
      'Mirror',
    );
    expect([status, counts]).toEqual([0, { pass: 6, fail: 0, warn: 0, skip: 6 }]);
    expect(rest).toMatchObject(like({ dns: /^skip: .*DNS/, 'pairing-probe': /^skip: .*--pair/ }));
  });

  it('takes a base URL on loopback', async () => {
    const { counts } = await probe(`${gateway.publicUrl}/id/good.agent`);
    expect(counts).toEqual({ pass: 5, fail: 0, warn: 0, skip: 7 });
  });
});
