import { listen } from '../../support/listener.ts';
import { send } from '../../support/rpc.ts';
import type { Site } from '../site.ts';

const SECRET = `whsec_${Buffer.alloc(32, 'test-only').toString('base64')}`;

async function pair({ api, target }: Site, agent: string, expiresAt: string) {
  const { invitation } = await api('/v1/connections', { agent, peer: 'kiosk', expiresAt });
  const { connectionId, bearer } = await api('/v1/invitations/accept', { invitation });
  return { connectionId, ...target(agent, bearer) };
}

/** A push is delivered, and then the runtime changes its card and fails. */
async function failRuntime(site: Site, upstream: string, receiver: string) {
  const card: any = await (await fetch(`${upstream}/.well-known/agent-card.json`)).json();
  const runtime = await listen(({ method }, response) =>
    method === 'GET' ? response.end(JSON.stringify(card)) : response.writeHead(500).end(),
  );
  try {
    card.supportedInterfaces[0].url = `${runtime.url}/rpc`;
    await site.api('/v1/agents', { name: 'failing', upstream: runtime.url });
    const soon = new Date(Date.now() + 86_400_000).toISOString();
    const pairing = await pair(site, 'failing', soon);
    const key = await site.api('/v1/api-keys', { role: 'auditor', expiresAt: soon });
    card.description = 'It does something else now.';
    await send(pairing, 'hello', { taskPushNotificationConfig: { url: receiver, token: 'ours' } });
    await site.recorded('RuntimeCardChanged', 'RuntimeFailing');
    await site.recorded('ConnectionExpiring', 'ApiKeyExpiring');
    await site.api(`/v1/api-keys/${key.id}/revoke`, {});
    await site.api(`/v1/connections/${pairing.connectionId}/revoke`, {});
    return pairing;
  } finally {
    await runtime.stop();
  }
}

/** Raises each alert but the ledger's. The channel that stays hears of nothing that the test does. */
export async function raiseAlerts(site: Site, upstream: string) {
  const { api } = site;
  const receiver = await listen((_, response) => response.end());
  try {
    const channel = { url: receiver.url, secret: SECRET };
    await api('/v1/channels/kept', { ...channel, owner: 'travel', events: ['runtime.failing'] });
    await api('/v1/channels/removed', channel);
    const revoked = await failRuntime(site, upstream, receiver.url);
    for (let count = 0; count < 3; count += 1) await send(revoked, 'once more');
    await site.recorded('RefusalsCounted');
    await api('/v1/channels/removed/remove', {});
  } finally {
    await receiver.stop();
  }
}
