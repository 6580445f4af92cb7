import { cp, readFile, writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ROOT, run } from './support/command.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { send, stateOf, textOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

// The tests follow one file through its life, in order.
let gateway: Gateway;
let agent: SdkAgent;
let yaml: string;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([startGateway(), startSdkAgent()]);
  await cp(`${ROOT}/examples/policies`, `${gateway.data}/team/policies`, { recursive: true });
  const example = await readFile(`${ROOT}/examples/team.yaml`, 'utf8');
  const credential = 'credentialEnv: BILLING\n    credentialHeader: x-key';
  yaml = example.replace('http://127.0.0.1:9000', `${agent.url}\n    ${credential}`);
});
afterAll(() => Promise.all([gateway?.stop(), agent?.stop()]));

async function apply(text: string, ...flags: string[]) {
  await writeFile(`${gateway.data}/team/team.yaml`, text);
  const env = { HANDFAST_DATA: gateway.data, BILLING: 's3cret' };
  return run(['apply', '-f', 'team/team.yaml', ...flags], { env, cwd: gateway.data });
}

/** Applies the file, and gives each entry that is not unchanged. */
async function changes() {
  const { status, stdout, stderr } = await apply(yaml, '--json');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).not.toMatch(/s3cret|bearer|eyJ/);
  return JSON.parse(stdout)
    .items.filter(({ action }) => action !== 'unchanged')
    .map(({ action, kind, changes }) => [action, kind, ...changes].join(' '));
}

const list = async (path: string) => (await gateway.api(`/v1/${path}`)).items;
const recorded = async () => (await gateway.records()).length;

const successorOf = ({ subject, action_classes, effective_until, record_id }) => ({
  ...subject,
  action_classes,
  effective_until,
  limits: { currency: 'EUR', per_transaction: 50 },
  supersedes: [record_id],
});

async function supportsConnection() {
  const [{ connectionId }] = await list('connections?agent=support&status=active');
  const { bearer } = await gateway.api(`/v1/connections/${connectionId}/token`, {});
  return { connectionId, bearer, baseUrl: `${gateway.publicUrl}/id/billing/` };
}

it('reports every problem at its line, and changes nothing', async () => {
  await writeFile(
    `${gateway.data}/team/bad.cedar`,
    '// Not a guardrail.\npermit (principal, action, resource);',
  );
  const { status, stderr } = await apply(`version: 1
agents:
  - name: a
  - name: b
    upstraem: http://a.test
  - name: c
  - name: A
guardrails:
  - { name: bad, policyFile: bad.cedar }
grants:
  - { agent: a, principal: 'did:web:a.test', actions: [a2a.call], aggregate: 5 }
connections:
  - { agent: b, peer: nobody }
  - { agent: a, peer: c, obligations: [{ type: rate_limt }] }
  - agent: c
    peer: a
    scopes: [a2a.chat]
    policy: |
      forbid (principal, action, resource)
      when { 1 + };
`);

  expect(status).toBe(1);
  expect(stderr.trimEnd().split('\n')).toEqual(
    [
      'team/bad.cedar:2:1: guardrails[0].policyFile: The guardrail has a permit.',
      'team/team.yaml:5:5: agents[1].upstraem: Unknown field.',
      'team/team.yaml:7:5: agents[3]: The agent a has an entry already, at team/team.yaml:3.',
      'team/team.yaml:11:46: grants[0].actions: A grant of a2a.call can be limited only',
      'team/team.yaml:13:17: connections[0].peer: No agent nobody',
      'team/team.yaml:14:26: connections[1].obligations: The obligation rate_limt cannot be met',
      'team/team.yaml:17:5: connections[2].scopes: There is no scope a2a.chat.',
      'team/team.yaml:20:18: connections[2].policy: The policy does not parse:',
      'error: 8 problems. Nothing was changed.',
    ].map((start) => expect.stringContaining(start)),
  );
  expect(await list('agents')).toEqual([]);
});

it("places the gateway's refusal, and does only what does not need that agent", async () => {
  const { status, stdout, stderr } = await apply(yaml.replace(agent.url, `${agent.url}/none.json`));

  expect(status).toBe(1);
  expect(stderr).toMatch(/^team\/team.yaml:9:5: agents\[0\]: No agent card was found/);
  expect(stdout).toMatch(/^not done +agent +billing\ncreate +agent +support\n/);
  expect(await list('guardrails')).toHaveLength(1);
  expect(await list('authority/grants')).toHaveLength(1);
  expect(await list('connections')).toEqual([]);
});

it('finishes that run with the example, after which a repeat records nothing', async () => {
  const before = await recorded();
  expect((await apply(yaml, '--dry-run')).stdout).toContain(
    '3 to create, 0 to update, 4 unchanged',
  );
  expect(await recorded()).toBe(before);

  expect(await changes()).toHaveLength(3);
  const support = await supportsConnection();
  expect(textOf(await send(support, 'hello'))).toBe('echo: hello');
  expect(agent.requests.at(-1)?.headers['x-key']).toBe('s3cret');
  for (const text of ['password', 'PRIVATE KEY'])
    expect(stateOf(await send(support, text))).toBe('REJECTED');

  const after = await recorded();
  expect(await changes()).toEqual([]);
  expect(await recorded()).toBe(after);
});

it('replaces changed terms whole, and clears up after a run that was cut off', async () => {
  const old = await supportsConnection();
  // What runs leave if they end between two requests.
  const purpose = 'Questions about invoices';
  const abandoned = await gateway.api('/v1/connections', {
    agent: 'billing',
    peer: 'support',
    purpose,
  });
  const [grant] = await list('authority/grants');
  await gateway.api('/v1/authority/grants', successorOf(grant));
  yaml = yaml
    .replace(/ {4}policy: \|[^]*hour \}\n/, '')
    .replace('    credentialHeader: x-key\n', '')
    .replace('perTransaction: 500', 'perTransaction: 50')
    .replace('- name: no-keys', '- name: no-keys\n    agent: billing');

  expect(await changes()).toEqual([
    'update agent credentialHeader',
    'update guardrail agent',
    'update grant superseded grant',
    'update connection policy obligations',
  ]);
  const renewed = await supportsConnection();
  expect(await list('connections?agent=support')).toMatchObject([
    { connectionId: renewed.connectionId, replaces: old.connectionId, obligations: [] },
    { connectionId: abandoned.connectionId, status: 'revoked' },
    { connectionId: old.connectionId, status: 'revoked' },
  ]);
  expect(await gateway.api(`/v1/connections/${renewed.connectionId}`)).toMatchObject({
    renew: 'auto',
    overlapSeconds: 86_400,
  });
  expect(textOf(await send(old, 'in the overlap'))).toBe('echo: in the overlap');
  expect(textOf(await send(renewed, 'password'))).toBe('echo: password');
  expect(agent.requests.at(-1)?.headers['authorization']).toBe('Bearer s3cret');

  // Going back to terms that were superseded undoes no operator's revocation.
  yaml = yaml.replace('perTransaction: 50', 'perTransaction: 500').replace('24h', '0');
  expect(await changes()).toEqual(['update grant perTransaction', 'update connection overlap']);
  expect((await supportsConnection()).connectionId).toBe(renewed.connectionId);
  expect(await list('authority/grants?status=active')).toMatchObject([
    { limits: { per_transaction: 500 } },
  ]);
});

it('leaves what an operator stopped, and what the file no longer lists', async () => {
  const { connectionId } = await supportsConnection();
  const [refunds] = await list('connections?agent=shop');
  const [grant] = await list('authority/grants');
  await Promise.all([
    gateway.api(`/v1/connections/${connectionId}/revoke`, {}),
    gateway.api(`/v1/authority/grants/${grant.record_id}/suspend`, {}),
    gateway.api('/v1/guardrails/no-keys/remove', {}),
  ]);
  expect((await gateway.request('/v1/authority/grants', successorOf(grant))).status).toBe(409);
  yaml = yaml.slice(0, yaml.lastIndexOf('  - agent: billing')).replaceAll('90d', '60d');
  const before = await recorded();

  const { status, stdout } = await apply(yaml);
  expect(status).toBe(0);
  expect(stdout).toContain('0 created, 0 updated, 3 unchanged, 3 held.');
  expect(stdout).toContain(`add \`reinstates: ${connectionId}\``);
  expect(stdout).toMatch(new RegExp(`still in force:\n.*shop -> billing +${refunds.connectionId}`));
  expect(await recorded()).toBe(before);

  yaml = `${yaml}    reinstates: ${connectionId}\n`.replace(
    'no-keys\n',
    'no-keys\n    reinstates: 2\n',
  );
  expect(await changes()).toEqual(['create guardrail', 'held grant', 'create connection']);
});

it('prunes guardrails and grants, and brings them back with their entries', async () => {
  const [grant] = await list('authority/grants');
  await gateway.api(`/v1/authority/grants/${grant.record_id}/restore`, {});
  const pruned = await apply(yaml.replace(/^guardrails:[^]*(?=^connections:)/m, ''), '--prune');
  expect(pruned.stdout).toContain('0 created, 0 updated, 3 removed, 4 unchanged');
  expect(await list('guardrails')).toEqual([]);
  expect(await list('authority/grants?status=active')).toEqual([]);
  expect(await list('connections?agent=shop&status=active')).toEqual([]);

  expect(await changes()).toEqual(['create guardrail', 'create grant']);
});
