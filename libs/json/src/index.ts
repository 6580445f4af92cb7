export * from './encoding.ts';
export * from './exact-numbers.ts';
export * from './portable.ts';
