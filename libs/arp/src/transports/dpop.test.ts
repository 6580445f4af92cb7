import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { publicKeyOf, signingWith } from '@handfast/signing';
import { EmbeddedJWK, exportJWK, jwtVerify, SignJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { toMultibase } from '../identity/keys.ts';
import { signDpopProof, tokenHashOf, verifyDpopProof } from './dpop.ts';

const now = new Date('2026-10-01T12:00:00Z');
const request = { method: 'POST', url: 'https://ada.example/id/a-b/a2a', token: 'the-token' };
const { privateKey, publicKey } = generateKeyPairSync('ed25519');
const jwk = await exportJWK(publicKey);
const iat = now.getTime() / 1000;

const proofOf = (claims = {}, header = {}) =>
  new SignJWT({
    jti: 'one',
    htm: 'POST',
    htu: request.url,
    iat,
    ath: tokenHashOf(request.token),
    ...claims,
  })
    .setProtectedHeader({ typ: 'dpop+jwt', alg: 'EdDSA', jwk, ...header })
    .sign(privateKey);

describe('a DPoP proof', () => {
  it('is made as another JOSE library reads it', async () => {
    const seed = randomBytes(32);
    const key = { publicKey: publicKeyOf(seed), sign: signingWith(seed) };
    const url = `${request.url}?page=2`;
    const proof = await signDpopProof(
      { method: 'POST', url, tokenHash: tokenHashOf('the-token') },
      key,
      now,
    );
    const { payload } = await jwtVerify(proof, EmbeddedJWK, { typ: 'dpop+jwt' });
    expect(payload).toMatchObject({ htm: 'POST', htu: request.url, iat });
    expect(await verifyDpopProof(proof, request, now)).toEqual({
      ok: true,
      key: toMultibase(key.publicKey),
      jti: payload.jti,
    });
  });

  it.each([
    [{}, {}],
    [{}, { alg: 'Ed25519' }],
    [{ htu: 'HTTPS://Ada.Example:443/id/a%2db/a2a?x#y' }, {}],
    [{ iat: iat - 60 }, {}],
    [{ iat: iat + 60 }, {}],
  ])('is accepted with %j and %j', async (claims, header) => {
    expect((await verifyDpopProof(await proofOf(claims, header), request, now)).ok).toBe(true);
  });

  it.each([
    ['other_request', { htm: 'GET' }, {}],
    ['other_request', { htu: 'https://ada.example/id/other/a2a' }, {}],
    ['other_request', { htu: 'https://ada.example/id%2Fa-b/a2a' }, {}],
    ['other_request', { ath: tokenHashOf('another token') }, {}],
    ['stale', { iat: iat - 61 }, {}],
    ['stale', { iat: iat + 61 }, {}],
    ['malformed', { ath: undefined }, {}],
    ['malformed', { jti: undefined }, {}],
    ['malformed', {}, { typ: 'JWT' }],
    ['malformed', {}, { jwk: { ...jwk, d: jwk.x } }],
    ['bad_signature', {}, { jwk: { ...jwk, x: randomBytes(32).toString('base64url') } }],
  ])('is refused as %s with %j and %j', async (fault, claims, header) => {
    const verdict = await verifyDpopProof(await proofOf(claims, header), request, now);
    expect(verdict).toEqual({ ok: false, fault });
  });

  it('is refused when a request has two', async () => {
    const both = `${await proofOf()}, ${await proofOf({ jti: 'two' })}`;
    expect(await verifyDpopProof(both, request, now)).toEqual({ ok: false, fault: 'malformed' });
  });
});
