import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type * as Wasm from '@cedar-policy/cedar-wasm/nodejs';

export type Cedar = typeof Wasm;

export const CEDAR_PATH: string = createRequire(import.meta.url).resolve(
  '@cedar-policy/cedar-wasm/nodejs',
);

/** V8 aborts the process if it deoptimises an inlined WASM call that returns an object. */
export const V8_FLAG = '--no-turbo-inline-js-wasm-calls';

/** A fresh instance. One that has trapped stays broken, and the module makes only one as it loads. */
export function loadCedar(): Cedar {
  setFlagsFromString(V8_FLAG);
  // Each `require` has a parent module of its own, so nothing keeps a discarded instance alive.
  const require = createRequire(import.meta.url);
  const cedar = require(CEDAR_PATH) as Cedar;
  delete require.cache[CEDAR_PATH];
  return cedar;
}

/** ARP evaluates a connection's policy strings as one text. */
export function joinSources(sources: string[]): string {
  return sources.map((source) => source.trim()).join('\n');
}
