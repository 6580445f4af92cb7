import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { withSharedShapes } from './shared-shapes.ts';

const rewritten = (code) => withSharedShapes('chunk.js', code);

describe('withSharedShapes', () => {
  it.each([
    ['x = { ...a, b };', 'x = { ...null, ...a, b };'],
    ['x = { ...{ ...a, b }, c };', 'x = { ...null, ...{ ...null, ...a, b }, c };'],
    ['f("é😀", { ...a, ...b });', 'f("é😀", { ...null, ...a, ...b });'],
  ])('rewrites %s', (code, expected) => expect(rewritten(code)).toBe(expected));

  it.each([
    'x = { ...a };',
    'x = { b, ...a };',
    'x = [...a, b];',
    'const { b, ...a } = x;',
    'x = "{ ...a, b }";',
  ])('leaves %s alone', (code) => expect(rewritten(code)).toBe(code));

  it('keeps the members, their order and an own __proto__', () => {
    const code = `JSON.stringify({ ...JSON.parse('{"b":1,"__proto__":2,"a":3}'), b: 4, c: 5 })`;
    expect(runInNewContext(rewritten(code))).toBe('{"b":4,"__proto__":2,"a":3,"c":5}');
  });
});
