import type { Plugin } from 'rolldown';
import { parseSync, Visitor } from 'rolldown/utils';

/**
 * In Node 20, `{ ...old, added }` gives every result a hidden class of its own. That takes
 * microseconds, and defeats the inline caches of all the code that reads the result. Only a spread
 * that comes first is compiled so, and `...null` before it changes nothing else.
 */
export function withSharedShapes(file: string, code: string): string {
  const cuts = [0];
  new Visitor({
    ObjectExpression({ properties: [first, second] }) {
      if (first?.type === 'SpreadElement' && second) cuts.push(first.start);
    },
  }).visit(parseSync(file, code).program);
  cuts.sort((a, b) => a - b);
  return cuts.map((cut, at) => code.slice(cut, cuts[at + 1])).join('...null, ');
}

/** It works on whole chunks, and needs `minify: false`: any later pass removes an empty spread. */
export const sharedShapes = (): Plugin => ({
  name: 'shared-shapes',
  renderChunk: (code, { fileName }) => withSharedShapes(fileName, code),
});
