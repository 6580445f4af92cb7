import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { shellWord } from './usage.ts';

it.each(['did:web:a%3A80', 'http://a/b#c', "it's $HOME; `id` *", ''])(
  'quotes %j so that a shell reads it back unchanged',
  (text) => {
    const script = `printf '[%s]' ${shellWord(text)}`;
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(`[${text}]`);
  },
);
