import { specify, TIME } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { guardrailDecider } from './guardrail.ts';

const given = specify(guardrailDecider);
const name = 'no-secrets';
const set = (source: string, more = {}) => ({ type: 'set', name, source, ...more }) as const;
const remove = { type: 'remove', name } as const;

it('numbers each new text, and says who set it', () => {
  const { state } = given()
    .when(set('one'))
    .gives({ type: 'GuardrailSet', data: { name, version: 1, source: 'one', agent: null } })
    .by('bo')
    .when(set('two'))
    .gives({ data: { version: 2, source: 'two' } });
  expect(state).toMatchObject({ version: 2, inForce: true, setBy: 'bo', setAt: TIME });
});

it('makes no version of a repeat, even if that names the version before', () => {
  given(set('one')).when(set('one')).givesNothing();
  given(set('one'), set('two'))
    .when(set('two', { ifVersion: 1 }))
    .givesNothing();
});

it('stays with its agent unless it is given another, or none', () => {
  const narrow = given(set('one', { agent: 'ada' }));
  narrow.when(set('one')).givesNothing();
  narrow.when(set('two')).gives({ data: { agent: 'ada' } });
  narrow.when(set('one', { agent: null })).gives({ data: { version: 2, agent: null } });
  narrow
    .and(remove)
    .when(set('one'))
    .gives({ data: { agent: null } });
});

it('changes only the version that the writer has read', () => {
  given()
    .when(set('one', { ifVersion: 0 }))
    .gives('GuardrailSet');
  given(set('one'))
    .when(set('two', { ifVersion: 1 }))
    .gives('GuardrailSet');
  given(set('one'))
    .when(set('two', { ifVersion: 0 }))
    .refuses('guardrail_changed', 'already a guardrail named');
  given(set('one'), set('two'))
    .when(set('three', { ifVersion: 1 }))
    .refuses('guardrail_changed', 'at version 2');
  given(set('one'), remove)
    .when(set('two', { ifVersion: 1 }))
    .refuses('guardrail_changed', 'not in force');
});

it('is removed once, and only if it was set', () => {
  given().when(remove).refuses('guardrail_not_found', name);
  given(set('one')).when(remove).gives('GuardrailRemoved').when(remove).givesNothing();
});

it('goes on counting after a removal', () => {
  given(set('one'), remove)
    .when(set('one', { ifVersion: 0 }))
    .gives({ data: { version: 2 } });
});
