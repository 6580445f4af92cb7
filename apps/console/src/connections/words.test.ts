import { expect, it } from 'vitest';
import { spanOf } from '../ui/words.ts';
import { namesOf, textOfNames } from './words.ts';

it.each(['ssn phone', 'ssn,phone', ' ssn ;\r\nphone, ', '"ssn", “phone”', 'ssn\u00a0phone ""'])(
  'reads two names in %j',
  (typed) => expect(namesOf(typed)).toEqual(['ssn', 'phone']),
);

it('keeps a quoted name whole', () => {
  const names = ['first name', 'card.number'];
  expect(namesOf(textOfNames(names))).toEqual(names);
});

it('gives a span exactly', () => {
  expect([86_400, 5_400, 61].map(spanOf)).toEqual(['1 day', '90 minutes', '61 seconds']);
});
