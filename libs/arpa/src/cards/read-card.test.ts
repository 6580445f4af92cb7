import { expect, it } from 'vitest';
import { classify } from './compatibility.ts';
import { readCard } from './read-card.ts';

const read = (json) => readCard(Buffer.from(JSON.stringify(json)));

it("takes a card in Protobuf's spelling for the same card, and keeps it as it was written", () => {
  const written = {
    name: 'A',
    icon_url: 'https://a.test/icon',
    supported_interfaces: [{ url: '/', protocol_binding: 'GRPC', protocol_version: '1.0' }],
    capabilities: { push_notifications: 'True', streaming: 'False' },
    skills: [{ id: 'a', output_modes: ['text/csv'] }],
  };
  const card = read(written);
  const usual = read({
    name: 'A',
    iconUrl: 'https://a.test/icon',
    supportedInterfaces: [{ url: '/', protocolBinding: 'GRPC', protocolVersion: '1.0' }],
    capabilities: { pushNotifications: true, streaming: false },
    skills: [{ id: 'a', outputModes: ['text/csv'] }],
  });
  expect(classify({ card, digest: '' }, { card: usual, digest: '' }, '').changes).toEqual([]);
  expect(card.json).toEqual(written);
  expect(card.flags).toEqual(['pushNotifications']);
  expect(card.warnings).toEqual([expect.stringContaining('snake_case'), ...usual.warnings]);
});

it('warns of a card in the 0.3 layout that says 1.0', () => {
  const warningsFor = (protocolVersion) => read({ name: 'A', url: '/', protocolVersion }).warnings;
  expect(warningsFor('1.0').join()).toContain('may speak only 0.3');
  expect(warningsFor('0.3.0').join()).not.toContain('may speak only 0.3');
});

it.each([{}, { supportedInterfaces: [{ url: '' }] }])("takes %j only as a peer's card", (rest) => {
  const bytes = Buffer.from(JSON.stringify({ name: 'A', ...rest }));
  expect(() => readCard(bytes)).toThrow('supportedInterfaces');
  expect(readCard(bytes, { needsEndpoint: false }).interfaces.size).toBe(0);
});
