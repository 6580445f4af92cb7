// What a restore loses. Each is set up before the backup, narrowed after it, and checked after `audit reapply`.
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { expect } from 'vitest';
import { teamsOn } from '../agreements/teams.ts';
import { adminOf, type Pairing } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import type { Gateway } from '../support/gateway.ts';
import type { Partners } from '../support/partners.ts';
import { getTask, messageOf, rpc, send, stateOf, type Target } from '../support/rpc.ts';

export const [ERASED, KEPT] = ['a secret', 'no secret'];
export const SECRET = `whsec_${Buffer.alloc(32, 'secret').toString('base64')}`;

/** The provider is the one that is restored. */
interface Stage {
  partners: Partners;
  callee: string;
  upstream: string;
  hook: string;
}

type Loss = (
  stage: Stage,
) => Promise<{ narrow: () => Promise<unknown>; check: () => Promise<void> }>;

const isServed = async (target: Target) =>
  stateOf((await rpc(target, 'SendMessage', { message: messageOf('hello') })).result?.task) ===
  'COMPLETED';

const change = (
  { api }: Gateway,
  { connectionId }: Pick<Pairing, 'connectionId'>,
  how: string,
  body = {},
) => api(`/v1/connections/${connectionId}/${how}`, body);

/** A connection whose bearer must not work again. */
const stopping =
  (stop: (gateway: Gateway, pairing: Pairing) => Promise<unknown>): Loss =>
  async ({ partners: { provider }, callee }) => {
    const pairing = await provider.connect(callee);
    return {
      narrow: () => stop(provider, pairing),
      check: async () => expect(await isServed(pairing)).toBe(false),
    };
  };

const revocation = stopping((gateway, pairing) => change(gateway, pairing, 'revoke'));

const suspendedAgent = stopping(({ api }, { caller }) =>
  api(`/v1/registry/agents/${caller}/suspend`, {}),
);

const narrowerTerms = stopping(async ({ api }, { callee, caller, connectionId }) => {
  const obligations = [{ type: 'rate_limit', params: { max: 1, window: 'hour' } }];
  const renewal = { agent: callee, peer: caller, replaces: connectionId, obligations };
  const { invitation } = await api('/v1/connections', renewal);
  await api('/v1/invitations/accept', { invitation });
});

const rotation: Loss = async ({ partners: { provider }, callee }) => {
  const pairing = await provider.connect(callee);
  return {
    narrow: () => change(provider, pairing, 'rotation'),
    async check() {
      const { replacedBy } = await provider.api(`/v1/connections/${pairing.connectionId}`);
      const { bearer } = await change(provider, { connectionId: replacedBy }, 'token');
      expect([await isServed(pairing), await isServed({ ...pairing, bearer })]).toEqual([
        false,
        true,
      ]);
    },
  };
};

const rotationOfferedToPartner: Loss = async ({ partners, upstream }) => {
  const pairing = await partners.pair(upstream);
  return {
    narrow: () => change(partners.provider, pairing, 'rotation'),
    check: async () => expect(await isServed(pairing)).toBe(false),
  };
};

/** The partner has replaced this bearer already, and will not again, so it is left to the operator. */
const rotationByPartner: Loss = async ({ partners: { provider, customer }, upstream }) => {
  const [{ did: peer }] = await Promise.all([
    provider.api('/v1/agents', { name: 'asks' }),
    customer.api('/v1/agents', { name: 'answers', upstream }),
  ]);
  const offer = await customer.api('/v1/connections', { agent: 'answers', peer });
  await provider.api('/v1/invitations/accept', { invitation: offer.invitation });
  await change(provider, offer, 'renewal', { renew: 'auto' });
  return {
    narrow: () => change(customer, offer, 'rotation'),
    async check() {
      const kept = await provider.api(`/v1/connections/${offer.connectionId}`);
      expect(kept).toMatchObject({ replacedBy: null, bearerRetiredAt: null });
    },
  };
};

const agreements: Loss = async ({ partners: { provider }, upstream }) => {
  const teams = teamsOn(provider, upstream);
  const [billing, desk, barred] = await Promise.all([
    teams.callee(),
    teams.caller({ labels: { tier: 'front' } }),
    teams.caller({ labels: { tier: 'barred' } }),
    teams.agree({ peers: { owner: teams.support, labels: { tier: 'front' } } }),
    teams.agree({ peers: { owner: teams.support, labels: { tier: 'barred' } } }, 'stays'),
  ]);
  return {
    async narrow() {
      await send(barred.at(billing), 'hello');
      const [signedSince] = await barred.connections();
      await Promise.all([
        change(provider, signedSince, 'revoke'),
        provider.api(`/v1/agreements/${teams.name}/remove`, {}),
      ]);
    },
    async check() {
      expect(await isServed(desk.at(billing))).toBe(false);
      expect(await barred.canCall(billing)).toMatchObject({ reason: 'pair_stopped' });
    },
  };
};

/** A task is erased, and so is an end user. Then a suspension is undone, and a hold is placed. */
const erasures: Loss = async ({ partners: { provider }, callee }) => {
  const { privateKey, publicKey } = await generateKeyPair('ES256');
  const jwks = JSON.stringify({ keys: [{ ...(await exportJWK(publicKey)), kid: 'one' }] });
  const [issuer, audience] = ['https://staff.test', 'agents'];
  await provider.api('/v1/issuers/staff', { issuer, audience, for: 'users', jwks });
  const user = await new SignJWT({ iss: issuer, aud: audience, sub: 'ada' })
    .setProtectedHeader({ alg: 'ES256', kid: 'one' })
    .setIssuedAt()
    .setExpirationTime('10m')
    .sign(privateKey);
  const pairing = await provider.connect(callee);
  const [erased, hers, kept] = await Promise.all([
    send(pairing, ERASED),
    send({ ...pairing, user }, ERASED),
    send(pairing, KEPT),
  ]);
  expect(await provider.records({ user: 'ada' })).toHaveLength(1);
  return {
    async narrow() {
      await Promise.all([
        provider.api('/v1/erasures', { task: erased.id }),
        provider.api('/v1/erasures', { user: 'ada' }),
        change(provider, pairing, 'suspend').then(() => change(provider, pairing, 'resume')),
      ]);
      await provider.api('/v1/legal-holds', { connection: pairing.connectionId, reason: 'A case' });
    },
    async check() {
      const tasks = await Promise.all([erased, hers, kept].map(({ id }) => getTask(pairing, id)));
      expect(tasks.map((task) => task?.id)).toEqual([undefined, undefined, kept.id]);
      expect(await provider.records({ user: 'ada' })).toEqual([]);
      expect((await provider.api('/v1/legal-holds')).items).toMatchObject([
        { connectionId: pairing.connectionId },
      ]);
      expect(await isServed(pairing)).toBe(true);
    },
  };
};

const heldCalls: Loss = async ({ partners: { provider }, callee }) => {
  const obligations = [{ type: 'require_principal_confirmation', params: {} }];
  const pairing = await provider.connect(callee, { obligations });
  const hold = () => send(pairing, 'hello', { returnImmediately: true });
  const [refused, withdrawn] = [await hold(), await hold()];
  const pending = async () =>
    (await provider.api(`/v1/approvals?status=pending&connection=${pairing.connectionId}`)).items;
  return {
    async narrow() {
      await provider.api(`/v1/approvals/${refused.metadata.record_id}/refuse`, {});
      await rpc(pairing, 'CancelTask', { id: withdrawn.id });
      await eventually(pending).toEqual([]);
    },
    check: async () => expect(await pending()).toEqual([]),
  };
};

const credentials: Loss = async ({ partners: { provider } }) => {
  const { api, adminUrl } = provider;
  async function signIn() {
    const { url } = await api('/v1/sign-in-links', {});
    const body = JSON.stringify({ code: url.split('#code=')[1] });
    const { headers } = await fetch(`${adminUrl}/auth/link`, { method: 'POST', body });
    const [{ id }] = (await api('/v1/sessions')).items;
    return { id, cookie: headers.getSetCookie()[0].split(';')[0] };
  }
  const [{ id, key }, session] = [await api('/v1/api-keys', { role: 'auditor' }), await signIn()];
  return {
    async narrow() {
      await api(`/v1/api-keys/${id}/revoke`, {});
      for (const ended of [session, await signIn()])
        await api(`/v1/sessions/${ended.id}/revoke`, {});
    },
    async check() {
      const answers = await Promise.all([
        adminOf(adminUrl, key).request('/v1/witnesses'),
        fetch(`${adminUrl}/v1/witnesses`, { headers: { cookie: session.cookie } }),
      ]);
      expect(answers.map(({ status }) => status)).toEqual([401, 401]);
    },
  };
};

const observing: Loss = async ({ partners: { provider }, upstream }) => {
  await provider.api('/v1/agents', { name: 'observed', upstream });
  await provider.api('/v1/agents/observed/observe', { seconds: 600 });
  return {
    narrow: () => provider.api('/v1/agents/observed/enforce', {}),
    check: async () => expect((await provider.api('/v1/observed-agents')).items).toEqual([]),
  };
};

const channels: Loss = async ({ partners: { provider }, hook }) => {
  const set = (name: string, url = hook) =>
    provider.api(`/v1/channels/${name}`, { url, secret: SECRET, events: ['key.expiring'] });
  await Promise.all([set('removed'), set('changed')]);
  return {
    narrow: () =>
      Promise.all([provider.api('/v1/channels/removed/remove', {}), set('changed', `${hook}/new`)]),
    check: async () =>
      expect((await provider.api('/v1/channels')).items).toMatchObject([{ name: 'changed' }]),
  };
};

/** It is made and revoked after the backup, so it needs nothing. */
const laterConnection: Loss = async ({ partners: { provider }, callee }) => {
  let pairing: Pairing;
  return {
    narrow: async () => change(provider, (pairing = await provider.connect(callee)), 'revoke'),
    check: async () => expect(await isServed(pairing)).toBe(false),
  };
};

export const LOSSES = [
  revocation,
  suspendedAgent,
  narrowerTerms,
  rotation,
  rotationOfferedToPartner,
  rotationByPartner,
  agreements,
  erasures,
  heldCalls,
  credentials,
  observing,
  channels,
  laterConnection,
];
