import { expect, it } from 'vitest';
import { bytesOf, textIn } from './file-part.ts';

const shown = (bytes: string | number[], alphabet: BufferEncoding = 'base64') =>
  textIn(bytesOf(Buffer.from(bytes as string).toString(alphabet))!);

it('shows a file as text only if it is text', () => {
  expect(shown('\ufeffid,né\r\n1,???>>>\t')).toBe('id,né\r\n1,???>>>\t');
  expect(shown('???>>>?', 'base64url')).toBe('???>>>?');
  expect(shown([0x89, 0x50, 0x4e, 0x47])).toBeUndefined();
  expect(shown('MZ\0\0')).toBeUndefined();
  expect(bytesOf('not base64!')).toBeUndefined();
});
