import { describe, expect, it } from 'vitest';
import { readRuntimeCard } from './runtime-card.ts';
import { tidyCard } from './tidy-card.ts';

const read = (card, endpoint) => readRuntimeCard({ name: 'A', ...card }, endpoint);

describe("a card in Protobuf's spelling", () => {
  const card = {
    supported_interfaces: [{ url: '/r', protocol_binding: 'HTTP+JSON', protocol_version: '0.3' }],
    default_output_modes: ['application/json'],
    capabilities: {
      streaming: ' True',
      extensions: [{ uri: 'urn:x', required: 'true', params: { max_size: 'True' } }],
    },
    skills: [{ id: 'a', input_modes: ['image/png'] }],
    security_schemes: { my_key: { api_key_security_scheme: { location: 'header', name: 'X-K' } } },
    security_requirements: [{ schemes: { my_key: {} } }],
    vendor_field: { icon_url: 'True' },
  };

  it('is read whole', () => {
    expect(read(card)).toMatchObject({
      interface: { url: '/r', binding: 'HTTP+JSON', dialect: '0.3', streaming: true },
      defaultOutputModes: ['application/json'],
      capabilities: { extensions: [{ required: true }] },
      skills: [{ inputModes: ['image/png'] }],
      credentialHeader: 'x-k',
    });
  });

  it("keeps its author's own names and values", () => {
    expect(tidyCard(card)).toMatchObject({
      capabilities: { extensions: [{ params: { max_size: 'True' } }] },
      securitySchemes: { my_key: {} },
      securityRequirements: card.security_requirements,
      vendor_field: card.vendor_field,
    });
  });
});

it.each([
  [{ url: '/', protocolVersion: '0.2.5' }, '0.3', false],
  [{ url: '/' }, '0.3', false],
  [{ url: '/', protocolVersion: '1.0' }, '0.3', true],
  [{}, '0.3', true],
  [{ protocolVersion: '0.3.0' }, '0.3', false],
  [{ supportedInterfaces: [{ url: '/' }] }, '1.0', false],
  [{ supportedInterfaces: [{ url: '/' }], protocolVersion: '0.3.0' }, '1.0', true],
])('takes %j for %s (unsure: %s)', (card, dialect, isDialectUnsure) => {
  expect(read(card)).toMatchObject({ interface: { dialect }, isDialectUnsure });
});

it("takes the binding of the interface at the operator's endpoint", () => {
  const additionalInterfaces = [{ url: 'http://inner.test/rest/', transport: 'HTTP+JSON' }];
  const card = { url: 'http://inner.test/rpc', additionalInterfaces };
  expect(read(card, 'https://a.test/rest').interface.binding).toBe('HTTP+JSON');
  expect(read(card, 'https://a.test/other').interface.binding).toBe('JSONRPC');
  const grpc = { url: 'x', preferredTransport: 'GRPC' };
  expect(read(grpc, 'https://a.test/').interface.binding).toBe('JSONRPC');
});

it.each([
  [
    [{ tls: [], oauth: [] }, { key: [] }],
    [['certificate', 'token'], ['secret']],
  ],
  [[{ key: [] }, {}], []],
  [undefined, [['certificate'], ['token'], ['secret']]],
])('reads what %j asks for', (security, asksFor) => {
  const securitySchemes = {
    tls: { type: 'mutualTLS' },
    oauth: { oauth2SecurityScheme: {} },
    key: { type: 'http', scheme: 'bearer' },
  };
  expect(read({ securitySchemes, security }).asksFor).toEqual(asksFor);
});
