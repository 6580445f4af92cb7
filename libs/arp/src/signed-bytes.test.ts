// Ed25519 is deterministic, so a signature pins every byte that it covers. Partners and holders of
// keys on other releases depend on these bytes, and on what is accepted.
import { signBothForms, verifyCard } from '@handfast/a2a';
import { canonicalJson, decodeJson, ExactNumber } from '@handfast/json';
import { publicKeyOf, signingWith } from '@handfast/signing';
import { describe, expect, it } from 'vitest';
import * as arp from './index.ts';

const seed = Buffer.alloc(32, 7);
const publicKey = publicKeyOf(seed);
const did = `did:key:${arp.toMultibase(publicKey)}`;
const signer = { kid: arp.keyIdOf(did), sign: signingWith(seed), publicKey };
const now = new Date('2026-10-01T12:00:00Z');
const url = 'https://zoe.test/';

const body = { text: 'Grüße ✈', amount: new ExactNumber('12345678901234567890') };
const message = { id: 'm', type: 'request', from: did, to: ['did:web:bo.test'], body };
const claim = { agent: 'did:web:zoe.test', principal: did };
const request = { method: 'POST', url, token: 'token' };
const card = arp.buildCard({ name: 'Zoë', did, baseUrl: url, pairUrl: url, scopes: ['s'] });

const envelope = await arp.signEnvelope(message, signer);
const representation = await arp.representationJwtOf(
  { ...claim, issuedAt: now, expiresAt: new Date('2027-01-01') },
  signer.sign,
);
const proof = await arp.signDpopProof(
  { ...request, tokenHash: arp.tokenHashOf('token') },
  signer,
  now,
);

it('signs the bytes that release 0.1.0 signed', async () => {
  const [header, claims = ''] = proof.split('.');
  const list = await arp.signStatement({ issuer: did, updated_at: '', revocations: [] }, signer);
  const cards = await signBothForms(card, { ...signer, jku: url });
  expect({
    envelope: envelope.split('.')[2],
    representation: representation.split('.')[2],
    proof: await signer.sign(
      `${header}.${encode({ ...(decodeJson(claims) as object), jti: 'one' })}`,
    ),
    list: list.signature.value,
    cards: cards.map(({ signature }) => signature),
  }).toMatchInlineSnapshot(`
    {
      "cards": [
        "6I0NzQrWWR3DzFFUcONRRM1sV7Np4YQsOaxn3HucKJO-rcA2myjLx4ka1eFS8sl7GRcbx60qtrunQhGhP4LhBQ",
        "AbydGcBXCb-BjbW-HS4BclNsntWl7ezJm9DtB1iiRb8AFCiT1kQeOScoV0O3cFZ6-ipHxB7OUsRTpjKbRLH9DA",
        "PjuP18xCUNrpG1vZy5BMvvDZmkwWCsgBslVe9iC2Fct6PIe3Yyw2WMdheGERaUSjkM_PM9uRvp2fk98ZWpTLAg",
        "jya5rJlSmClebyIkdiTzUnxLXYx_3kL0pnHvp1w9ltL0IqhNsSdX_lgryTYMUqBfvPJOWfbzpl96hEnihcFMDA",
        "Ad1EyvQfBE8tpzqucP_KJ3nRJpvXKiB2__JmqsD4pcA4wvoazerHtjW-eA4s5XDgzBEZcdrm9urppFLsydKRBQ",
        "S2N1CtlEQ9Za0K6d08GNC_IzW1ueabF22sQWAaktPn9b-gMlStkvRKRioMy7CA0e6iSXCMyA03viVLb9UqqODw",
      ],
      "envelope": "umANkjtHpxtiSLPVt2O-5Tk8DCSz0DRxz3y1O-nEg9Vcs6oWZhu3cw9y6OSrzFqNZEvn6ZOpXjQ2fYBxp14QAA",
      "list": "9WyBqkOLNO8RAtlru4MM0enp5f7wAQTzgPWh2Y_WuhhhpSvzqtd1UwWgOQs-H5Y3AnI_9Vx_dN34l-5uRUWlAg",
      "proof": "afvHK5EWFGSa0bR_1Ia4b92w6rJshQzl-azI4wBg9YSVfgt-2erbaZn-ZQ39n3DLqr4-F5ChJZr2JJxzUVhaAQ",
      "representation": "KbjIMChSsurZNsy7nZ9g7ulTN4hDp_o5QLCYVadG7890FaV961v-2orGlcBqwRPc3gw4pyyx77Ken8TGOHTzCA",
    }
  `);
});

describe.each<[string, string, (jws: string) => Promise<boolean>, string[]]>([
  [
    'a DPoP proof',
    proof,
    async (jws) => (await arp.verifyDpopProof(jws, request, now)).ok,
    ['Ed25519'],
  ],
  [
    'an envelope',
    envelope,
    async (jws) => (arp.readEnvelope(jws) as arp.Envelope).isSignedBy?.(publicKey) ?? false,
    ['a line end'],
  ],
  [
    'a representation',
    representation,
    async (jws) =>
      (await arp.verifyRepresentation(jws, claim, { resolveDid: async () => {}, now })).ok,
    ['a line end', 'crit', 'another typ', 'a padded header'],
  ],
  [
    'a card',
    `${encode({ alg: 'EdDSA', kid: signer.kid })}.${encode(canonicalJson(card))}.`,
    async (jws) => {
      const [header, , ...rest] = jws.split('.');
      const signatures = [{ protected: header, signature: rest.join('.') }];
      return verifyCard({ ...card, signatures }, new Map([[signer.kid, publicKey]])).ok;
    },
    ['crit', 'another typ', 'a padded header'],
  ],
])('%s', (_, original, isAccepted, tolerated) => {
  it('is accepted in these spellings and no other', async () => {
    const [header = '', payload] = original.split('.');
    const signed = async (head: string) =>
      `${head}.${payload}.${await signer.sign(`${head}.${payload}`)}`;
    const withHeader = (changes: object) =>
      signed(encode({ ...JSON.parse(Buffer.from(header, 'base64url').toString()), ...changes }));
    const jws = await signed(header);
    const spellings = {
      plain: jws,
      'an unknown member': await withHeader({ other: 1, b64: false }),
      Ed25519: await withHeader({ alg: 'Ed25519' }),
      'a line end': `${jws}\n`,
      crit: await withHeader({ crit: ['other'], other: 1 }),
      'another typ': await withHeader({ typ: 'other' }),
      'a padded header': await signed(`${header}=`),
      none: await withHeader({ alg: 'none' }),
      'no signature': `${header}.${payload}.`,
      'a padded signature': `${jws}==`,
      'stray bits': jws.slice(0, -1) + String.fromCharCode(jws.charCodeAt(jws.length - 1) + 1),
      'a fourth part': `${jws}.`,
    };
    const accepted: string[] = [];
    for (const [name, spelling] of Object.entries(spellings))
      if (await isAccepted(spelling)) accepted.push(name);
    expect(accepted).toEqual(['plain', 'an unknown member', ...tolerated]);
  });
});

function encode(value: object | string): string {
  return Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)).toString(
    'base64url',
  );
}
