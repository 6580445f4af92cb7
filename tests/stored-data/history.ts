// Nothing that the test reads may come due as time passes, and nothing here may make a restored
// gateway contact another host.
import assert from 'node:assert/strict';
import { rootCertificates } from 'node:tls';
import { expiringSoon } from '../support/expiry.ts';
import { cardOf } from '../support/registry.ts';
import { getTask, messageOf, post, requestOf, rpc, send, stateOf } from '../support/rpc.ts';
import { until } from '../support/until.ts';
import { raiseAlerts } from './chapters/alerts.ts';
import { runFleet } from './chapters/fleet.ts';
import { archiveAndRotate, declareOrigin, witness } from './chapters/ledger.ts';
import { meetPartner } from './chapters/partner.ts';
import { FAR_OFF, type Site } from './site.ts';

/** So that what a gateway finds by itself is found while the history is written. */
const BRISK = {
  HANDFAST_CARD_CHECK_INTERVAL: '1s',
  HANDFAST_DENIALS_PER_MINUTE: '1',
  HANDFAST_REVOCATION_POLL: '1s',
  HANDFAST_WITNESS_INTERVAL: '1s',
};
const CREDENTIAL = 'test-only-credential';
const forbid = (word: string) =>
  `forbid (principal, action, resource) when { context.call.text like "*${word}*" };`;

async function addAgents({ api }: Site, upstream: string) {
  await api('/v1/agents', { name: 'billing', owner: 'finance', upstream, credential: CREDENTIAL });
  await api('/v1/agents', { name: 'support', owner: 'finance' });
  await api('/v1/agents', { name: 'laptop', worker: true });
  await api('/v1/agents/laptop/refresh', { idempotent: true });
  await api('/v1/agents/laptop/keys/rotate', { overlapSeconds: 0 });
  const secure = upstream.replace('http:', 'https:');
  await api('/v1/agents', {
    name: 'desk',
    webhook: `${secure}/hook`,
    oauthTokenUrl: `${secure}/token`,
    oauthClientId: 'handfast',
    credential: CREDENTIAL,
    ca: rootCertificates[0],
    forwardHeaders: ['x-session-id'],
  });
}

async function addKeys({ api }: Site) {
  const [auditor, worker, revoked] = [
    await api('/v1/api-keys', { role: 'auditor' }),
    await api('/v1/api-keys', { role: 'worker', agent: 'laptop' }),
    await api('/v1/api-keys', { role: 'admin' }),
  ];
  await api(`/v1/api-keys/${revoked.id}/revoke`, {});
  await api('/v1/api-keys', { role: 'owner', owner: 'finance' });
  return { auditor: auditor.key, worker: worker.key, revoked: revoked.key };
}

async function signIn({ api, request }: Site) {
  for (const role of ['admin', 'auditor']) {
    const { url } = await api('/v1/sign-in-links', { role });
    assert.equal((await request('/auth/link', { code: url.split('#code=')[1] })).status, 200);
  }
  const { items } = await api('/v1/sessions');
  await api(`/v1/sessions/${items[0].id}/revoke`, {});
}

async function addRules({ api }: Site) {
  await api('/v1/guardrails/no-secrets', { source: forbid('password') });
  await api('/v1/guardrails/no-secrets', { source: forbid('secret'), agent: 'billing' });
  await api('/v1/guardrails/removed', { source: forbid('hello') });
  await api('/v1/guardrails/removed/remove', {});
  const issuer = { issuer: 'https://login.test', jwks: '{"keys": [{"kty": "OKP"}]}' };
  for (const name of ['kept', 'removed']) {
    await api(`/v1/issuers/${name}`, { ...issuer, audience: name, bearer: CREDENTIAL });
    for (const subject of ['desk', 'batch'])
      await api('/v1/agents/support/identities', { issuer: name, subject });
  }
  await api('/v1/agents/support/identities/remove', { issuer: 'kept', subject: 'batch' });
  await api('/v1/issuers/removed/remove', {});
  const scopeOf = (id: string) => ({
    id,
    label: id,
    risk: 'low',
    cedar_template: 'permit (principal, action, resource);',
    consent_text_template: 'Say anything.',
  });
  await api('/v1/scopes', { catalog: { scopes: [scopeOf('shop.kept'), scopeOf('shop.removed')] } });
  await api('/v1/scopes/shop.removed/remove', {});
}

async function fillRegistry({ api }: Site) {
  const publish = (name: string, version: string) =>
    api('/v1/registry/publications', {
      url: `https://orders.example/${name}.json`,
      card: btoa(JSON.stringify(cardOf({ version }))),
    });
  await publish('kept', '1.0.0');
  const { agent_id: kept } = await publish('kept', '1.1.0');
  const { id: controller } = await api('/v1/api-keys', { role: 'publisher', tenant: 'acme' });
  await api(`/v1/registry/agents/${encodeURIComponent(kept)}/transfer`, { controller });
  const withdrawn = await publish('withdrawn', '1.0.0');
  await api(
    `/v1/registry/publications/${encodeURIComponent(withdrawn.publication_id)}/withdraw`,
    {},
  );
  await api(`/v1/registry/agents/${encodeURIComponent(withdrawn.agent_id)}/suspend`, {});
  await api('/v1/recognitions/acme.example/add', {});

  const grant = (agent: string, terms: object) =>
    api('/v1/authority/grants', {
      agent,
      principal: 'did:web:acme.example',
      action_classes: ['order'],
      effective_until: FAR_OFF,
      ...terms,
    });
  const first = await grant('support', { limits: { currency: 'EUR', per_transaction: 500 } });
  const second = await grant('support', {
    delegation_mode: 'delegable_once',
    supersedes: [first.record_id],
  });
  await api(`/v1/authority/grants/${first.record_id}/revoke`, {});
  await grant('laptop', { derives_from: second.record_id });
  await grant('support', { action_classes: ['a2a.call'], resource_scope: ['billing'] });
}

/** One connection in each state. */
async function connect({ api }: Site) {
  const propose = (terms: object = {}) =>
    api('/v1/connections', { agent: 'billing', peer: 'support', expiresAt: FAR_OFF, ...terms });
  const pair = async (terms?: object) =>
    api('/v1/invitations/accept', { invitation: (await propose(terms)).invitation });
  const change = async (verb: string, connection: any) => {
    await api(`/v1/connections/${connection.connectionId}/${verb}`, {});
    return connection;
  };

  const expired = await expiringSoon((expiresAt) => pair({ expiresAt }));
  await api('/v1/invitations/decline', { invitation: (await propose()).invitation });
  const replaced = await pair();
  const active = await pair({
    replaces: replaced.connectionId,
    policy: forbid('refund'),
    obligations: [
      { type: 'rate_limit', params: { max: 1000, window: 'day' } },
      { type: 'redact_regex', params: { pattern: '[0-9]{4}' } },
      { type: 'notify_principal' },
    ],
  });
  await change('resume', await change('suspend', active));
  await change('token', active);
  const connections = {
    active,
    replaced,
    expired,
    supervised: await pair({ obligations: [{ type: 'require_principal_confirmation' }] }),
    forgetful: await pair({ obligations: [{ type: 'delete_after', params: { ttl_seconds: 1 } }] }),
    suspended: await change('suspend', await pair()),
    revoked: await change('revoke', await pair()),
  };
  const { invitation } = await propose();
  await until(
    'the terms have expired',
    async () => (await api(`/v1/connections/${expired.connectionId}`)).status === 'expired',
  );
  return { connections, invitation };
}

async function makeCalls(
  { api, request, target }: Site,
  { active, supervised, forgetful, revoked }: any,
) {
  const tasks: { bearer: string; task: object }[] = [];
  const to = ({ bearer }: any) => target('billing', bearer);
  async function keep(connection: any, id: string, state: string) {
    await until(
      `the task is ${state}`,
      async () => stateOf(await getTask(to(connection), id)) === state,
    );
    tasks.push({ bearer: connection.bearer, task: await getTask(to(connection), id) });
  }

  await keep(active, (await send(to(active), 'héllo ✓, my PIN is 1234')).id, 'COMPLETED');
  const asked = await send(to(active), 'ask');
  const message = {
    messageId: 'answer',
    taskId: asked.id,
    role: 'ROLE_USER',
    parts: [{ text: 'this one' }],
  };
  await rpc(to(active), 'SendMessage', { message });
  await keep(active, asked.id, 'COMPLETED');

  const parts = [{ text: 'a long number' }, { data: { id: 0 } }];
  const numbered = JSON.stringify(requestOf('SendMessage', { message: messageOf('', { parts }) }));
  const { result } = await post(
    to(active),
    numbered.replace('"id":0', '"id":12345678901234567891'),
  );
  await keep(active, result.task.id, 'COMPLETED');

  const { id: forgotten, metadata } = await send(to(forgetful), 'for a second');
  await until(
    'the message is erased',
    async () => (await api(`/v1/audit/decisions/${metadata.record_id}`)).messageErased,
  );
  await until('the task is erased', async () => !(await getTask(to(forgetful), forgotten)));

  assert.equal(stateOf(await send(to(active), 'a refund')), 'REJECTED');
  assert.equal(stateOf(await send(to(active), 'a secret')), 'REJECTED');
  assert.equal(stateOf(await send(to(revoked), 'hello')), 'AUTH_REQUIRED');

  for (const [answer, state] of [
    ['refuse', 'REJECTED'],
    ['approve', 'COMPLETED'],
  ] as const) {
    const { id } = await send(to(supervised), `please ${answer}`, { returnImmediately: true });
    const { items } = await api('/v1/approvals?status=pending');
    await api(`/v1/approvals/${items[0].id}/${answer}`, {});
    await keep(supervised, id, state);
  }

  assert.equal(
    (await request('/v1/calls', { from: 'support', to: 'laptop', message })).status,
    404,
  );

  const { id: erasedTask } = await send(to(active), 'forget me');
  await getTask(to(active), erasedTask);
  await until(
    'its read is recorded',
    async () => (await api(`/v1/audit/records?kind=read&task=${erasedTask}`)).items.length > 0,
  );
  assert.equal((await api('/v1/erasures', { task: erasedTask })).tasks, 1);
  const released = await api('/v1/legal-holds', { reason: 'An inquiry' });
  await api(`/v1/legal-holds/${released.id}/release`, {});
  await api('/v1/legal-holds', { reason: 'A dispute', connection: supervised.connectionId });
  return { tasks, erasedTask };
}

/** Lives through a varied history, and gives what a client would have kept of it. Files go in `out`. */
export async function makeHistory(site: Site, upstream: string, out: string) {
  // A call is not archived while it may be repeated.
  await site.restart({ HANDFAST_REPEAT_WINDOW: 'off' });
  await addAgents(site, upstream);
  const ledger = await archiveAndRotate(site, out);
  await declareOrigin(site, BRISK);
  const keys = await addKeys(site);
  await signIn(site);
  await addRules(site);
  await fillRegistry(site);
  const { connections, invitation } = await connect(site);
  const calls = await makeCalls(site, connections);
  const fleet = await runFleet(site, upstream);
  await raiseAlerts(site, upstream);
  await meetPartner(site, upstream);
  await site.api('/v1/keys/rewrap', {});
  await site.api('/v1/services/registry/rebuild', {});
  const witnessKey = await witness(site);
  const bearers = Object.fromEntries(
    Object.entries(connections).map(([state, { bearer }]) => [state, bearer]),
  );
  const { connectionId: activeConnection } = connections.active;
  return {
    credential: CREDENTIAL,
    keys,
    bearers,
    activeConnection,
    invitation,
    ...calls,
    fleet,
    ledger: { ...ledger, witnessKey },
  };
}
