import { describe, expect, it } from 'vitest';
import { endpointAsNamed, guessEndpoints } from './endpoints.ts';

function cluesOf(given, named, { card, hasSecret = false } = {}) {
  const wellKnown = `${given.replace(/\/$/, '')}/.well-known/agent-card.json`;
  const cardUrl = new URL(card ?? (given.endsWith('.json') ? given : wellKnown));
  return { given: new URL(given), cardUrl, named, hasSecret };
}
const triedFor = (...clues) => [
  ...new Set(guessEndpoints(cluesOf(...clues)).trials.map(({ url }) => url)),
];

describe('an address that cannot be right', () => {
  it.each([
    ['https://a.test', 'http://localhost:8000', 'https://a.test/'],
    ['https://a.test', 'http://LOCALHOST:8000/rpc', 'https://a.test/rpc'],
    ['http://a.test:9000', 'http://127.0.0.1:9000/rpc', 'http://a.test:9000/rpc'],
    ['http://a.test', 'http://[::1]:8000/rpc?x=1', 'http://a.test/rpc?x=1'],
    ['http://a.test', 'http://[::ffff:127.0.0.1]/rpc', 'http://a.test/rpc'],
    ['http://a.test', 'http://desk.localhost/rpc', 'http://a.test/rpc'],
    ['http://a.test', 'localhost:8000/rpc', 'http://a.test/rpc'],
    ['https://a.test', 'http://a.test/rpc', 'https://a.test/rpc'],
    ['https://a.test/desk', 'http://localhost/', 'https://a.test/desk'],
    ['https://a.test/desk/', 'http://localhost/rpc', 'https://a.test/desk/rpc'],
    ['https://a.test/api/a2a/', 'http://localhost/a2a/desk/', 'https://a.test/api/a2a/desk/'],
    ['https://a.test/desk/.well-known/agent.json', '', 'https://a.test/desk/'],
    ['https://a.test/api/.well-known/x/card.json', 'http://localhost/x', 'https://a.test/api/x'],
    ['https://a.test', '${AGENT_URL}', 'https://a.test/'],
    ['https://a.test', 'grpc://a.test:50051', 'https://a.test/'],
  ])('at %s, %j gives %s and is never tried', (given, named, endpoint) => {
    expect(endpointAsNamed(cluesOf(given, named))).toBe(endpoint);
    const tried = triedFor(given, named);
    expect(tried[0]).toBe(endpoint);
    expect(new Set(tried.map((url) => new URL(url).origin))).toEqual(
      new Set([new URL(given).origin]),
    );
  });

  it('is plain HTTP on any host, once there is a secret to lose', () => {
    const clues = ['https://a.test', 'http://b.test/'];
    expect(triedFor(...clues)).toContain('http://b.test/');
    expect(triedFor(...clues, { hasSecret: true })).toEqual(['https://a.test/']);
  });

  it('cannot leave the origin through its path', () => {
    expect(triedFor('https://a.test', 'http://localhost//b.test/x')[0]).toBe(
      'https://a.test//b.test/x',
    );
  });
});

describe('an address that may be right', () => {
  it.each([
    ['https://a.test', 'https://a.test/rpc', 'https://a.test/rpc'],
    ['https://a.test/desk/', '/desk/rpc', 'https://a.test/desk/rpc'],
    ['http://a.test:9000', 'http://0.0.0.0:9000/rpc', 'http://a.test:9000/rpc'],
    ['https://a.test/cards/desk.json', 'https://a.test/rpc', 'https://a.test/rpc'],
  ])('at %s, %s is taken with no probe', (given, named, otherwise) => {
    expect(guessEndpoints(cluesOf(given, named))).toEqual({ trials: [], otherwise });
  });

  it.each([
    ['http://a.test', 'http://0.0.0.0:8000/', {}, ['http://a.test/', 'http://a.test:8000/']],
    ['http://a.test/x', 'http://a.test/rpc', {}, ['http://a.test/x/rpc', 'http://a.test/rpc']],
    ['http://a.test', 'http://b.test/', {}, ['http://b.test/', 'http://a.test/']],
    ['http://a.test', 'http://b.test/', { hasSecret: true }, ['http://a.test/', 'http://b.test/']],
    [
      'http://a.test/desk.json',
      'http://b.test/',
      { hasSecret: true },
      ['http://b.test/', 'http://a.test/'],
    ],
  ])('at %s, %s (%j) is tried in its turn', (given, named, rest, order) => {
    expect(triedFor(given, named, rest)).toEqual(order);
  });

  it('gives way to an endpoint that the operator gave', () => {
    const card = 'https://a.test/.well-known/agent-card.json';
    const clues = ['https://a.test/rpc', 'https://b.test/', { card }];
    expect(triedFor(...clues)).toEqual(['https://a.test/rpc']);
    expect(endpointAsNamed(cluesOf(...clues))).toBe('https://a.test/rpc');
  });
});
