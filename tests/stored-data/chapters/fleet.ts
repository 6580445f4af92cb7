import assert from 'node:assert/strict';
import { exportJWK, generateKeyPair, type JWK, SignJWT } from 'jose';
import { send, stateOf } from '../../support/rpc.ts';
import { FAR_OFF, type Site } from '../site.ts';

const ISSUER = 'https://fleet.test';

/** A fresh token from the issuer whose private key this is. */
export const tokenOf = (key: JWK, audience: 'workloads' | 'users', subject: string) =>
  new SignJWT({ iss: ISSUER, aud: audience, sub: subject })
    .setProtectedHeader({ alg: 'ES256', kid: key.kid })
    .setIssuedAt()
    .setExpirationTime('10m')
    .sign({ ...key });

async function trustIssuer({ api }: Site) {
  const pair = await generateKeyPair('ES256', { extractable: true });
  const jwks = JSON.stringify({ keys: [{ ...(await exportJWK(pair.publicKey)), kid: 'one' }] });
  await api('/v1/issuers/workloads', { issuer: ISSUER, audience: 'workloads', jwks });
  await api('/v1/issuers/users', { issuer: ISSUER, audience: 'users', for: 'users', jwks });
  await api('/v1/agents/planner/identities', { issuer: 'workloads', subject: 'planner' });
  return { ...(await exportJWK(pair.privateKey)), kid: 'one' };
}

/** An agreement's connection would expire, so it is ended, and the next call has one signed. */
async function agree({ api, target }: Site, issuerKey: JWK) {
  const { key: agentKey } = await api('/v1/api-keys', { role: 'agent', agent: 'planner' });
  const call = async (bearer: string, user?: string) =>
    assert.equal(stateOf(await send({ ...target('flights', bearer), user }, 'hi')), 'COMPLETED');

  await api('/v1/agents/flights/observe', { seconds: 600 });
  await call(agentKey);
  await api('/v1/agents/flights/enforce', {});

  const teams = { agents: { owner: 'travel' }, peers: { owner: 'sales' } };
  await api('/v1/agreements/removed', teams);
  await api('/v1/agreements/removed/remove', {});
  const labels = { tier: 'front' };
  await api('/v1/agents/planner/labels', { labels });
  await api('/v1/agreements/kept', {
    ...teams,
    peers: { owner: 'sales', labels },
    obligations: [{ type: 'redact_regex', params: { pattern: '[0-9]{4}' } }],
  });
  await call(
    await tokenOf(issuerKey, 'workloads', 'planner'),
    await tokenOf(issuerKey, 'users', 'ada'),
  );
  const [{ connectionId }] = (await api('/v1/connections?caller=planner&status=active')).items;
  await api(`/v1/connections/${connectionId}/revoke`, {});
  await api(`/v1/connections/${connectionId}/reinstate`, {});
  return agentKey;
}

/** One line, renewed by the rotation of its owner's key and then by that of its bearer. */
async function renew({ api, target }: Site) {
  await api('/v1/agents', { name: 'kiosk' });
  const terms = { agent: 'flights', peer: 'kiosk', expiresAt: FAR_OFF };
  const { invitation } = await api('/v1/connections', terms);
  const first = await api('/v1/invitations/accept', { invitation });
  const { id: taskId } = await send(target('flights', first.bearer), 'before the renewal');
  const path = `/v1/connections/${first.connectionId}`;
  await api(`${path}/renewal`, { renew: 'auto' });
  await api('/v1/owners/travel/key/rotate', {});
  const { bearer } = await api(`${path}/rotation`, {});
  assert.equal(stateOf(await send(target('flights', bearer), 'after it')), 'COMPLETED');
  return { firstId: first.connectionId, firstBearer: first.bearer, bearer, taskId };
}

/** Only an owner who holds its own key leaves an event by signing. */
async function holdOwnerKey({ run, data }: Site) {
  const file = `${data}/owner.pem`;
  await run('key', 'create', '--out', file);
  await run('agent', 'add', 'payroll', '--owner-key', file);
  await run('key', 'sign', 'payroll', '--key', file);
}

/** Two teams, whose agents call by agreement, by a workload's token and on a renewed line. */
export async function runFleet(site: Site, upstream: string) {
  const { api } = site;
  await api('/v1/agents', { name: 'flights', owner: 'travel', upstream });
  await api('/v1/agents', { name: 'planner', owner: 'sales' });
  await api('/v1/inventory', { add: [{ state: 'made', kind: 'agent', id: 'planner' }] });
  const issuerKey = await trustIssuer(site);
  const agentKey = await agree(site, issuerKey);
  const line = await renew(site);
  await holdOwnerKey(site);
  for (const verb of ['freeze', 'unfreeze']) await api(`/v1/${verb}`, { owner: 'travel' });
  return { issuerKey, agentKey, line };
}
