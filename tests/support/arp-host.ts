import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { text as readText } from 'node:stream/consumers';
import { signCard } from '@handfast/a2a';
import * as arp from '@handfast/arp';
import { type adminOf, uniqueName } from './admin.ts';
import { listen } from './listener.ts';

export function keyOf(kid: string) {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const signNow = (text: string) => sign(null, Buffer.from(text), privateKey).toString('base64url');
  const raw = publicKey.export({ format: 'der', type: 'spki' }).subarray(-32);
  return { kid, publicKey: raw, signNow, sign: async (text: string) => signNow(text) };
}

/**
 * An agent on a host like upstream ARP's: its card says A2A 1.0, and it speaks RFC-0005's form and
 * DIDComm alone. The test holds its keys. With `publishedUrl`, its documents name that address.
 */
export async function startArpHost(
  gateway: Pick<ReturnType<typeof adminOf>, 'api'>,
  publishedUrl?: string,
) {
  const calls: { headers: Record<string, unknown>; body: any }[] = [];
  const envelopes: arp.Envelope[] = [];
  const documents: Record<string, () => object | Promise<object>> = {
    '/.well-known/did.json': () => ({
      id: did,
      verificationMethod: host.keys.map(({ kid: id, publicKey }) => ({
        id,
        publicKeyMultibase: arp.toMultibase(publicKey),
      })),
      authentication: host.keys.map(({ kid }) => kid),
      assertionMethod: host.keys.map(({ kid }) => kid),
      service: [{ type: 'DIDCommMessaging', serviceEndpoint: `${server.url}/didcomm` }],
      principal: {
        did: owner.did,
        representationVC: `${server.url}/.well-known/representation.jwt`,
      },
    }),
    '/.well-known/agent-card.json': () =>
      signCard(
        {
          name: 'Upstream',
          description: 'An agent on an ARP host.',
          version: '1',
          supportedInterfaces: [
            { url: `${server.url}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
          ],
          capabilities: { extensions: [{ uri: arp.ARP_EXTENSION_URI, params: { did } }] },
          defaultInputModes: ['text/plain'],
          defaultOutputModes: ['text/plain'],
          skills: [{ id: 'converse', name: 'Converse', description: 'Talks.', tags: ['arp'] }],
        },
        { ...(host.cardKey ?? host.keys[0]), jku: `${server.url}/.well-known/jwks.json` },
      ),
  };

  function answer({ method, params }: any) {
    const said = (text: string) => ({
      messageId: randomUUID(),
      role: 'ROLE_AGENT',
      parts: [{ text }],
    });
    const task = (state: string, text: string, metadata?: object) => ({
      result: {
        id: 'theirs',
        status: { state: `TASK_STATE_${state}`, message: said(text) },
        metadata,
      },
    });
    if (method === 'tasks/get') return task('COMPLETED', 'At last.');
    if (method !== 'message/send') return { error: { code: -32601, message: 'Method not found' } };
    return params.message.parts[0].text === 'unpaired'
      ? task('AUTH_REQUIRED', 'Pair first.', { pair: `${server.url}/pair` })
      : task('SUBMITTED', 'Queued.');
  }

  const listener = await listen(async (request, response) => {
    const send = (status: number, json: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    const { url = '', headers } = request;
    const body = await readText(request);
    if (url === '/didcomm') {
      envelopes.push(arp.readEnvelope(body) as arp.Envelope);
      send(host.didcommStatus, { ok: host.didcommStatus === 200 });
    } else if (url === '/a2a') {
      calls.push({ headers, body: JSON.parse(body) });
      send(200, { jsonrpc: '2.0', id: 1, ...answer(JSON.parse(body)) });
    } else if (url.endsWith('representation.jwt')) {
      const validity = { issuedAt: new Date(), expiresAt: new Date(Date.now() + 86_400_000) };
      response.end(
        await arp.representationJwtOf(
          { agent: did, principal: owner.did, ...validity },
          (host.voucher ?? owner).sign,
        ),
      );
    } else send(documents[url] ? 200 : 404, (await documents[url]?.()) ?? {});
  });
  const server = { url: publishedUrl ?? listener.url };
  const did = arp.didWebOf(server.url);
  const ownerKey = keyOf('');
  const owner = { ...ownerKey, did: `did:key:${arp.toMultibase(ownerKey.publicKey)}` };
  const signed = (proposal: arp.Proposal) =>
    arp.withSignature(proposal, owner.did, owner.signNow(arp.signedTextOf(arp.termsOf(proposal))));

  const host = {
    ...listener,
    did,
    calls,
    envelopes,
    keys: [keyOf(`${did}#key-1`)],
    /** Signs the card in place of the agent's own key. */
    cardKey: undefined as ReturnType<typeof keyOf> | undefined,
    /** Signs the representation in place of the owner's key. */
    voucher: undefined as ReturnType<typeof keyOf> | undefined,
    documents,
    didcommStatus: 200,

    /** Gives the acceptance, which is also the bearer. */
    countersign: (invitation: string) =>
      arp.encodeBearer(arp.tokenOf(signed(arp.readInvitation(invitation)))),

    /** Pairs so that this agent may call a new one on the gateway. */
    async pairAsCaller(upstream: string, grant: object = {}) {
      const agent = await gateway.api('/v1/agents', { name: uniqueName('agent'), upstream });
      const offer = { agent: agent.name, peer: did, ...grant };
      const { invitation, connectionId } = await gateway.api('/v1/connections', offer);
      const bearer = host.countersign(invitation);
      await gateway.api('/v1/invitations/complete', { acceptance: bearer });
      return { ...agent, connectionId, bearer };
    },

    /** Pairs so that a new agent on the gateway may call this one. */
    async pairAsCallee() {
      const agent = await gateway.api('/v1/agents', { name: uniqueName('caller') });
      const draft = {
        proposal_id: arp.mintId('prop'),
        connection_id: arp.mintId('conn'),
        issuer: owner.did,
        subject: did,
        audience: agent.did,
        purpose: 'A test',
        created_at: new Date().toISOString(),
        expires_at: new Date(Date.now() + 86_400_000).toISOString(),
        scopes: [{ id: arp.CONVERSE_SCOPE, params: {} }],
      };
      const proposal = signed(arp.draftProposal(draft, arp.BUILT_IN_CATALOG));
      const invitation = arp.invitationOf(proposal, server.url);
      const { connectionId, bearer } = await gateway.api('/v1/invitations/accept', { invitation });
      return { ...agent, connectionId, bearer };
    },
  };
  return host;
}
