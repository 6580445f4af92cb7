import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { keysFor, readCardOfDid } from '../index.ts';

const { did_documents: documents } = readVector('arp/identities.json', {});
const weaknesses = readVector('arp/upstream-weaknesses.json').cases;
const cards = readVector('arp/cards.json').cases;

describe.skipIf(vectorsMissing)("a peer's card", () => {
  const did = 'did:web:alice.agent';
  const read = (card, url = 'https://alice.agent.arp.run/.well-known/agent-card.json') =>
    readCardOfDid(card, { did, url, keys: keysFor(documents[did], 'assertionMethod') });
  const good = () => cards.find(({ expected }) => expected.ok).card;

  it("is read when the DID's key signed it, wherever it came from", () => {
    const card = read(good(), 'https://alice.agent/.well-known/agent-card.json');
    expect(card.interface.url).toBe('https://alice.agent.arp.run/a2a');
  });

  it('is refused when a stranger signed it and named their own key set', () => {
    const { card } = weaknesses.find(({ jwks_at_jku: keys }) => keys);
    expect(() => read(card)).toThrow(/does not verify/);
  });

  it('may be unsigned only if its endpoint is on the host that served it', () => {
    const unsigned = { ...good(), signatures: undefined };
    expect(read(unsigned).name).toBe('Alice');
    expect(() => read(unsigned, 'https://alice.agent/card.json')).toThrow(/another host/);
  });
});
