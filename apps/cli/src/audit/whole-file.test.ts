import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { writeWhole } from './whole-file.ts';

let folder: string;
let path: string;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'handfast-'));
  path = join(folder, 'out');
});
afterEach(() => rm(folder, { recursive: true }));

it('leaves nothing if what is read back is refused', async () => {
  const writing = writeWhole(path, { mayReplace: false }, async ({ append, flush }) => {
    await append('damaged');
    throw new Error(await readFile(await flush(), 'utf8'));
  });
  await expect(writing).rejects.toThrow('damaged');
  expect(await readdir(folder)).toEqual([]);
});

it.each([
  [true, undefined, 'ours'],
  [false, 'EEXIST', 'theirs'],
])('with mayReplace %s, meets a file that came meanwhile', async (mayReplace, code, text) => {
  const error = await writeWhole(path, { mayReplace }, async ({ append }) => {
    await append('ours');
    await writeFile(path, 'theirs', { flag: 'wx' });
  }).catch((thrown) => thrown);
  expect([error?.code, await readFile(path, 'utf8')]).toEqual([code, text]);
  expect(await readdir(folder)).toEqual(['out']);
});
