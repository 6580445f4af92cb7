import assert from 'node:assert/strict';
import type { startArpHost } from '../../../support/arp-host.ts';
import { send } from '../../../support/rpc.ts';
import type { Site } from '../../site.ts';
import { NEIGHBOURS } from '../stage.ts';
import { pair } from './pair.ts';

export type Partner = Awaited<ReturnType<typeof startArpHost>>;

const HOUR = { overlapSeconds: 3_600 };

/** Both bearers work, and the old one has a task that waits for an answer. */
export async function rotateBearer(site: Site) {
  const old = await pair(site, 'billing');
  const { id: taskId } = await send(site.target(old.agent, old.bearer), 'ask');
  const { bearer } = await site.api(`/v1/connections/${old.id}/rotation`, HOUR);
  return { old, next: { agent: old.agent, bearer }, taskId };
}

/** The partner has not been reached. Gives what it will answer, since its key is not kept. */
export async function offerRotation({ api }: Site, partner: Partner) {
  const { name, bearer, connectionId } = await partner.pairAsCaller(`${NEIGHBOURS}/billing`);
  const { invitation, delivery } = await api(`/v1/connections/${connectionId}/rotation`, HOUR);
  assert.equal(delivery.delivered, false);
  const next = { agent: name, bearer: partner.countersign(invitation) };
  return { old: { agent: name, bearer, id: connectionId }, next, invitation };
}

/** Gives the documents that publish the old keys beside the new. */
export async function rotateKeys({ api, publicUrl }: Site) {
  await api('/v1/keys/gateway/rotate', HOUR);
  await api('/v1/agents/billing/keys/rotate', HOUR);
  const documents: Record<string, any> = {};
  for (const path of ['/jwks.json', '/id/billing/.well-known/jwks.json'])
    documents[path] = await (await fetch(publicUrl + path)).json();
  return documents;
}

/** With this overlap it is renewed after 30 to 40% of its life, so while the gateway is down. */
export async function awaitRenewal(site: Site) {
  const expiresAt = new Date(Date.now() + 150_000).toISOString();
  const old = await pair(site, 'billing', { expiresAt });
  await site.api(`/v1/connections/${old.id}/renewal`, { renew: 'auto', ...HOUR });
  return { ...old, expiresAt };
}
