import { MAX_IMPORTED_SCOPES } from '@handfast/arp';
import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { importsDecider } from './imports.ts';

const given = specify(importsDecider);
const scope = (id: string, version = '1.0.0'): any => ({ id, version });
const importing = (...scopes: any[]) => ({ type: 'import', scopes }) as const;
const remove = (id: string) => ({ type: 'remove', id }) as const;

it('records only the scopes that are new or changed', () => {
  const { state } = given(importing(scope('a'), scope('b')))
    .when(importing(scope('a'), scope('b', '2.0.0'), scope('c')))
    .gives({ type: 'ScopesImported', data: { scopes: [scope('b', '2.0.0'), scope('c')] } });
  expect([...state!.values()]).toEqual([scope('a'), scope('b', '2.0.0'), scope('c')]);
});

it('records nothing of a repeat', () => {
  given(importing(scope('a')))
    .when(importing(scope('a')))
    .givesNothing();
});

it('removes only what is imported', () => {
  given().when(remove('a')).refuses('not_found');
  given(importing(scope('a')))
    .when(remove('a'))
    .gives({ type: 'ScopeRemoved', data: { id: 'a' } })
    .when(remove('a'))
    .refuses('not_found', 'No scope a');
});

it('takes a change at the limit, and a new scope only once there is room', () => {
  const all = Array.from({ length: MAX_IMPORTED_SCOPES }, (_, index) => scope(`s${index}`));
  const full = given(importing(...all));
  full.when(importing(scope('new'))).refuses('limit_exceeded', `${MAX_IMPORTED_SCOPES}`);
  full.when(importing(scope('s0', '2.0.0'))).gives('ScopesImported');
  full
    .and(remove('s0'))
    .when(importing(scope('new')))
    .gives('ScopesImported');
});
