import { generateKeyPairSync, sign } from 'node:crypto';
import { publicKeyOf } from '@handfast/signing';
import { base58 } from '@scure/base';
import { describe, expect, it } from 'vitest';
import * as arp from '../index.ts';
import { verifySignature } from '../pairing/signatures.ts';
import { keysFor } from '../transports/document-keys.ts';
import { fingerprintsOf } from './fingerprints.ts';

describe('keys', () => {
  const key = publicKeyOf(Buffer.alloc(32, 7));

  it('reads a key without its multicodec prefix, but not as a did:key', () => {
    const bare = `z${base58.encode(key)}`;
    expect(arp.fromMultibase(bare)).toEqual(Uint8Array.from(key));
    expect(arp.resolveDidKey(`did:key:${bare}`)).toBeUndefined();
  });

  it.each(['', 'z0OIl', `z${base58.encode(Uint8Array.of(0xec, 0x01, ...key))}`])(
    'finds no Ed25519 key in %j',
    (text) => {
      expect(arp.fromMultibase(text)).toBeUndefined();
    },
  );
});

describe('hosts', () => {
  it.each([
    ['Ada.Agent.:443', ['ada.agent']],
    ['ada.mirror.test', ['ada.mirror.test', 'ada.agent']],
    ['www.ada.agent', ['www.ada.agent', 'ada.agent']],
    ['localhost:8080', []],
    ['[::1]:8080', []],
  ])('reads %s', (host, names) => {
    expect(arp.agentNamesOfHost(host, '.mirror.test')).toEqual(names);
  });

  it('mirrors `.agent` names only', () => {
    expect(arp.mirrorHostOf('ada.agent', '.mirror.test')).toBe('ada.mirror.test');
    expect(arp.mirrorHostOf('ada.test', '.mirror.test')).toBeUndefined();
  });

  it('writes a port and a path into a did:web', () => {
    expect(arp.didWebOf('https://a.test:8443/agents/ada/')).toBe(
      'did:web:a.test%3A8443:agents:ada',
    );
  });
});

it('reads Ed25519 keys that a document gives as JWKs, and no others', async () => {
  const jwkOf = (type, half = 'publicKey') =>
    generateKeyPairSync(type)[half].export({ format: 'jwk' });
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const id = 'did:web:partner.test';
  const jwks = [
    publicKey.export({ format: 'jwk' }),
    jwkOf('x25519'),
    jwkOf('ed25519', 'privateKey'),
    'text',
  ];
  const document = {
    id,
    verificationMethod: jwks.map((publicKeyJwk, n) => ({
      id: `#${n}`,
      type: 'JsonWebKey2020',
      publicKeyJwk,
    })),
    authentication: ['#0', '#1', '#2'],
  };
  expect([...keysFor(document, 'authentication').keys()]).toEqual([`${id}#0`]);
  expect(fingerprintsOf(document)).toHaveLength(1);
  const signature = {
    kid: `${id}#0`,
    value: sign(null, Buffer.from('terms'), privateKey).toString('base64url'),
  };
  const verdictOn = (text) => verifySignature(id, text, signature, async () => document);
  expect([await verdictOn('terms'), await verdictOn('other')]).toMatchObject([
    { ok: true },
    { ok: false },
  ]);
});
