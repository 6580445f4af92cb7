import { describe, expect, it } from 'vitest';
import { BUILT_IN_CATALOG } from './built-in.ts';
import { compileScopes } from './compile.ts';

const scope = (id, changes) => ({ ...BUILT_IN_CATALOG.scopes[0], id, ...changes });
const shelf = { name: 'shelf', type: 'String', required: true };
const scopes = [
  scope('lend', {
    parameters: [
      shelf,
      { name: 'days', type: 'Integer', required: true, default: 7, validation: '1..30' },
      { name: 'tags', type: 'StringList', required: false },
    ],
    cedar_template: 'lend "{{shelf}}" {{days}}{{#if tags}} {{tags_json}}{{/if}}',
    implies: ['browse'],
  }),
  scope('browse', { parameters: [shelf], cedar_template: '{{audience_did}} browses "{{shelf}}"' }),
  scope('close', { conflicts_with: ['browse'] }),
];
const compile = (params, ...others) =>
  compileScopes(
    [{ id: 'lend', params }, ...others.map((id) => ({ id, params: {} }))],
    'did:web:bob.agent',
    { ...BUILT_IN_CATALOG, scopes },
  ).policies;

describe('compileScopes', () => {
  it('fills in defaults, and hands parameters on to implied scopes', () => {
    expect(compile({ shelf: 'maps' })).toEqual([
      'lend "maps" 7',
      'did:web:bob.agent browses "maps"',
    ]);
  });

  it('never reads a value as a template', () => {
    const [policy] = compile({ shelf: '{{days}} $&', days: '30', tags: ['a'] });
    expect(policy).toBe('lend "{{days}} $&" 30 ["a"]');
  });

  it.each([
    ['shelf', undefined],
    ['shelf', 'a"); permit (principal, action, resource); //'],
    ['shelf', 'a\\'],
    ['shelf', 'a\nb'],
    ['tags', ['a"']],
    ['days', 31],
    ['days', 1.5],
    ['days', ' '],
  ])('refuses %s = %j', (name, value) => {
    expect(() => compile({ shelf: 'maps', [name]: value })).toThrow(`needs ${name} to be`);
  });

  it('names an unknown scope, and a conflict with an implied one', () => {
    expect(() => compile({ shelf: 'maps' }, 'burn')).toThrow('There is no scope burn.');
    expect(() => compile({ shelf: 'maps' }, 'close')).toThrow('close and browse conflict');
  });
});
