import { verifyStatement, resolveDidKey } from '@handfast/arp';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startArpHost } from '../support/arp-host.ts';
import { eventually } from '../support/eventually.ts';
import { type Partners, startPartners } from '../support/partners.ts';
import { send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let partners: Partners;
let agent: SdkAgent;

beforeAll(async () => {
  [partners, agent] = await Promise.all([
    startPartners({ HANDFAST_REVOCATION_POLL: '1s' }),
    startSdkAgent(),
  ]);
});
afterAll(() => Promise.all([partners.stop(), agent.stop()]));

const show = (gateway, id) => gateway.api(`/v1/connections/${id}`);

it('blocks at once while the partner is down, and tells it when it is back', async () => {
  const { provider, customer } = partners;
  const [revoked, suspended] = await Promise.all([
    partners.pair(agent.url),
    partners.pair(agent.url),
  ]);
  await customer.process.end('SIGKILL');

  await provider.api(`/v1/connections/${revoked.connectionId}/revoke`, {});
  await provider.api(`/v1/connections/${suspended.connectionId}/suspend`, {});
  expect(stateOf(await send(revoked, 'late'))).toBe('AUTH_REQUIRED');
  expect(await show(provider, revoked.connectionId)).toMatchObject({ partnerInformed: false });
  const list: any = await (await fetch(`${revoked.baseUrl}.well-known/revocations.json`)).json();
  const verify = (given) =>
    verifyStatement(given, [list.issuer], async (did) => resolveDidKey(did));
  expect(list.revocations).toMatchObject([{ type: 'connection', id: revoked.connectionId }]);
  expect([(await verify(list)).ok, (await verify({ ...list, revocations: [] })).ok]).toEqual([
    true,
    false,
  ]);

  await provider.restart('SIGKILL');
  await customer.restart();
  // A suspension is in no list, so only the notice can bring it.
  await eventually(() => show(provider, suspended.connectionId), { timeout: 45_000 }).toMatchObject(
    { partnerInformed: true },
  );
  expect(await show(customer, suspended.connectionId)).toMatchObject({ status: 'suspended' });
  await eventually(() => show(customer, revoked.connectionId)).toMatchObject({ status: 'revoked' });
});

it('signs with keys that the owner holds, and is heard of by polling', async () => {
  const { provider, customer } = partners;
  const [owner, own] = ['owner', 'agent'].map((name) => `${provider.data}/${name}.pem`);
  for (const file of [owner, own]) await provider.json('key', 'create', '--out', file);
  const { did, baseUrl } = await provider.json(
    'agent',
    'add',
    'held',
    '--upstream',
    agent.url,
    '--owner-key',
    owner,
    '--agent-key',
    own,
  );
  const report = () => provider.api(`/v1/parties/${encodeURIComponent(did)}`);
  expect(await report()).toMatchObject({ card: 'unsigned', representation: 'absent' });
  for (const file of [owner, own]) await provider.json('key', 'sign', 'held', '--key', file);
  expect(await report()).toMatchObject({ card: 'verified', representation: 'verified' });

  const peer = await customer.api('/v1/agents', { name: 'asker' });
  const propose = ['pair', 'propose', '--agent', 'held', '--peer', peer.did, '--yes'];
  expect(await provider.run(...propose)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--key'),
  });
  const { invitation, connectionId } = await provider.json(...propose, '--key', owner);
  const { bearer } = await customer.api('/v1/invitations/accept', { invitation });
  expect(stateOf(await send({ baseUrl, bearer }, 'hello'))).toBe('COMPLETED');

  await provider.api(`/v1/connections/${connectionId}/revoke`, {});
  await eventually(() => show(customer, connectionId)).toMatchObject({ status: 'revoked' });
  expect(await show(provider, connectionId)).toMatchObject({ partnerInformed: false });
});

it('ignores a revocation list whose signature is wrong, but not one that has none', async () => {
  const { provider } = partners;
  const host = await startArpHost(provider);
  onTestFinished(host.stop);
  const { baseUrl, connectionId: id } = await host.pairAsCaller(agent.url);
  const ours: any = await (await fetch(`${baseUrl}.well-known/revocations.json`)).json();
  const revocations = [{ type: 'connection', id, revoked_at: new Date().toISOString() }];
  const list = { ...ours, issuer: host.did, revocations };
  host.documents['/.well-known/revocations.json'] = () => list;

  const warnings = () =>
    (provider.process.output.stdout + provider.process.output.stderr)
      .split('\n')
      .filter((line) => line.includes(host.did));
  await eventually(warnings).toContainEqual(expect.stringMatching(/sign/));
  expect(await show(provider, id)).toMatchObject({ status: 'active' });

  delete list.signature;
  await eventually(() => show(provider, id)).toMatchObject({ status: 'revoked' });
});
