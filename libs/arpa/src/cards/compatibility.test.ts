import fc from 'fast-check';
import { expect, it } from 'vitest';
import { classify } from './compatibility.ts';
import { readCard } from './read-card.ts';

const read = (json) => ({ card: readCard(Buffer.from(JSON.stringify(json))), digest: '' });
const compare = (before, after) => classify(read(before), read(after), '2030-01-01T00:00:00Z');

const skill = (id, rest = {}) => ({ id, name: id, description: id, tags: [id], ...rest });
const endpoint = { url: 'https://a.example/', protocolBinding: 'JSONRPC', protocolVersion: '1.0' };
const bearer = { key: { httpAuthSecurityScheme: { scheme: 'Bearer' } } };
const CARD = {
  name: 'Orders',
  description: 'Takes orders.',
  version: '1',
  supportedInterfaces: [endpoint],
  capabilities: { streaming: true },
  securitySchemes: bearer,
  defaultInputModes: ['text/plain', 'image/png'],
  defaultOutputModes: ['text/plain'],
  skills: [skill('buy'), skill('sell')],
};
const extended = (extension) => ({ capabilities: { streaming: true, extensions: [extension] } });

it.each([
  ['skill_added', 'compatible', { skills: [...CARD.skills, skill('rent')] }],
  ['extension_added', 'compatible', extended({ uri: 'urn:x' })],
  ['value_changed', 'compatible', { version: '2' }],
  ['skill_removed', 'breaking', { skills: [skill('sell')], name: 'Other' }],
  [
    'skill_input_mode_removed',
    'breaking',
    { skills: [skill('buy', { inputModes: ['text/plain'] }), skill('sell')] },
  ],
  ['interface_removed', 'breaking', { supportedInterfaces: [{ ...endpoint, tenant: 't' }] }],
  ['security_scheme_removed', 'breaking', { securitySchemes: {} }],
  ['security_required', 'breaking', { securityRequirements: [{ schemes: { key: {} } }] }],
  ['input_mode_removed', 'breaking', { defaultInputModes: ['text/plain'] }],
  ['capability_removed', 'breaking', { capabilities: { streaming: false } }],
  ['extension_required', 'breaking', extended({ uri: 'urn:x', required: true })],
  ['value_changed', 'indeterminate', { name: 'Other' }],
  ['unknown_member_changed', 'indeterminate', { pricing: 'free' }],
  [
    'security_scheme_changed',
    'indeterminate',
    { securitySchemes: { key: { type: 'http', scheme: 'basic' } } },
  ],
])('finds %s, which is %s', (kind, classification, change) => {
  const result = compare(CARD, { ...CARD, ...change });
  expect([result.classification, result.changes[0].kind]).toEqual([classification, kind]);
});

it('sees no change between the 0.3 and 1.0 spellings of a card', () => {
  const { supportedInterfaces: _, ...rest } = CARD;
  const legacy = {
    ...rest,
    url: endpoint.url,
    protocolVersion: '0.3.0',
    securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
    security: [{ key: ['a'] }],
  };
  const current = {
    ...CARD,
    supportedInterfaces: [{ ...endpoint, protocolVersion: '0.3' }],
    securityRequirements: [{ schemes: { key: { list: ['a'] } } }],
  };
  expect(compare(legacy, current).changes).toEqual([]);
});

it('finds any card compatible with itself, in whatever order it lists things', () => {
  const word = fc.stringMatching(/^[a-z~/]{1,4}$/);
  const words = fc.array(word);
  const json = fc.oneof(word, fc.integer(), fc.dictionary(word, words));
  const card = fc.record({
    name: word,
    supportedInterfaces: fc.array(fc.record({ url: word, protocolBinding: word }), {
      minLength: 1,
    }),
    capabilities: fc.record({
      streaming: fc.boolean(),
      extensions: fc.uniqueArray(
        fc.record({ uri: word, required: fc.boolean(), params: fc.dictionary(word, json) }),
        { selector: ({ uri }) => uri },
      ),
    }),
    securitySchemes: fc.dictionary(word, json),
    security: fc.array(fc.dictionary(word, words)),
    defaultInputModes: words,
    skills: fc.uniqueArray(fc.record({ id: word, outputModes: words, extra: json }), {
      selector: ({ id }) => id,
    }),
    extra: json,
  });
  fc.assert(
    fc.property(card, (one) => {
      const reversed = { ...one };
      for (const name of ['supportedInterfaces', 'security', 'defaultInputModes', 'skills'])
        reversed[name] = one[name].toReversed();
      for (const other of [one, reversed])
        expect(compare(one, other)).toMatchObject({ classification: 'compatible', changes: [] });
    }),
    { seed: 5, numRuns: 100 },
  );
});

it.each([
  ['{"name":', /not valid JSON/],
  ['[]', /not a JSON object/],
  [JSON.stringify({ ...CARD, skills: [{ name: 'no id' }] }), /skills.*id/],
  [JSON.stringify({ ...CARD, supportedInterfaces: [] }), /supportedInterfaces/],
])('refuses a card that it cannot read, and names the fault (%#)', (text, message) => {
  expect(() => readCard(Buffer.from(text))).toThrow(message);
});
