import * as arp from '@handfast/arp';
import { keyOf, startArpHost } from '../../support/arp-host.ts';
import type { Site } from '../site.ts';

type Host = Awaited<ReturnType<typeof startArpHost>>;

/** Its host names another owner unannounced, and then the first again. */
async function changeOwner(site: Site, { documents }: Host) {
  const path = '/.well-known/did.json';
  const document = await documents[path]();
  const principal = { did: `did:key:${arp.toMultibase(keyOf('').publicKey)}` };
  documents[path] = () => ({ ...document, principal });
  await site.recorded('PartnerKeyChanged');
  documents[path] = () => document;
  await site.recorded('PartnerKeyFollowed');
}

/** A partner comes and goes, and has acknowledged all that it was owed. */
export async function meetPartner(site: Site, upstream: string) {
  const { api } = site;
  const host = await startArpHost(site);
  Object.assign(host.documents, {
    '/.well-known/arp.json': () => ({ capabilities: [arp.PAIRING_CAPABILITY] }),
    '/.well-known/arp-card.json': () => ({ endpoints: { pairing: `${host.url}/pair` } }),
    '/pair': () => ({ acknowledged: true }),
  });
  try {
    const { did, name, connectionId } = await host.pairAsCaller(upstream);
    await api('/v1/peers', { agent: name, url: upstream, credential: 'test-only-credential' });
    await api('/v1/pairing-requests', { agent: name, peer: host.did });
    await fetch(`${site.publicUrl}/pair?peer=${encodeURIComponent(did)}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'request', from: host.did }),
    });
    const [{ id }] = (await api('/v1/pairing-inbox')).items;
    await api(`/v1/pairing-inbox/${id}/dismiss`, {});

    await changeOwner(site, host);
    await api(`/v1/connections/${connectionId}/rotation`, {});
    await api(`/v1/connections/${connectionId}/revoke`, {});
    await site.recorded('PartnerInformed');
    for (const verb of ['freeze', 'unfreeze']) await api(`/v1/${verb}`, { partner: host.did });
  } finally {
    await host.stop();
  }
}
