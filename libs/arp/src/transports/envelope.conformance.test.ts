import { signingWith } from '@handfast/signing';
import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { claimOf, isInDate, keysFor, readEnvelope, signEnvelope } from './index.ts';

const { keys, did_documents: documents } = readVector('arp/identities.json', {});
const { cases, now } = readVector('arp/envelopes.json');
const { scopes } = readVector('arp/scope-catalog.json', {});
const requests = readVector('arp/pdp.json').cases.filter(({ message_body: body }) => body);

describe.skipIf(vectorsMissing)("ARP's envelope vectors", () => {
  it.each(cases)('judges "$name" alike', async ({ compact, verify_with: signer, expected }) => {
    const { did, kid, seed_hex: seed } = keys[signer];
    const envelope = readEnvelope(compact);
    const key = keysFor(documents[did], 'authentication').get(kid);
    expect(envelope.isSignedBy?.(key) ?? false).toBe(expected.ok);
    if (!expected.ok) return;
    expect(envelope).toMatchObject({ kid: expected.header.kid, message: expected.message });
    const sign = signingWith(Buffer.from(seed, 'hex'));
    expect(await signEnvelope(envelope.message, { kid, sign })).toBe(compact);
  });

  it('takes an envelope for five minutes, and none without a time', () => {
    const { message } = cases[0].expected;
    const after = (seconds) => new Date(Date.parse(now) + seconds * 1000);
    expect([-301, -300, 300, 301].map((seconds) => isInDate(message, after(seconds)))).toEqual([
      false,
      true,
      true,
      false,
    ]);
    expect(isInDate({ ...message, created_time: undefined }, after(0))).toBe(false);
    expect(isInDate({ ...message, expires_time: message.created_time + 5 }, after(5))).toBe(false);
  });

  it.each(requests)('reads the same action from "$name"', ({ message_body: body, request }) => {
    const claim = claimOf(
      { type: 'https://didcomm.org/arp/1.0/request', body },
      scopes.find(({ id }) => id === body.action),
    ) ?? { action: 'relay_to_principal', resource: 'Principal:self' };
    const { resource = 'Resource:default', context = {} } = claim;
    const named = ({ type, id }) => `${type}:${id}`;
    expect([claim.action, resource.type ? named(resource) : resource, context]).toEqual([
      request.action,
      named(request.resource),
      request.context,
    ]);
  });
});
