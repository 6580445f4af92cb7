import { describe, expect, it } from 'vitest';
import { withoutEmptyChunks, withTextJoined } from './parts.ts';

const chunk = (texts, rest = {}, artifact = {}) => ({
  artifact: { artifactId: 'a', parts: texts.map((text) => ({ text })), ...artifact },
  ...rest,
});
const [APPEND, LAST] = [{ append: true }, { append: true, lastChunk: true }];

describe('withoutEmptyChunks', () => {
  it.each([
    [
      'puts what they say on their neighbours',
      [chunk([], {}, { name: 'Sum' }), chunk(['1'], APPEND), chunk(['2'], APPEND), chunk([], LAST)],
      [chunk(['1'], {}, { name: 'Sum' }), chunk(['2'], LAST)],
    ],
    ['drops one that says nothing', [chunk([], APPEND)], []],
    ['lets an empty text open an artifact', [chunk([])], [chunk([''])]],
    [
      "lets an empty text close one, and not another's",
      [chunk(['1'], {}, { artifactId: 'b' }), chunk([], LAST)],
      [chunk(['1'], {}, { artifactId: 'b' }), chunk([''], LAST)],
    ],
  ])('%s', (_, given, expected) => expect(withoutEmptyChunks(given)).toEqual(expected));
});

it('joins only text that has nothing beside it', () => {
  const marked = { text: 'c', metadata: { thought: true } };
  const parts = [{ text: 'a' }, { text: 'b' }, marked, { text: 'd' }, { data: 1 }];
  expect(withTextJoined(parts)).toEqual([{ text: 'ab' }, marked, { text: 'd' }, { data: 1 }]);
});
