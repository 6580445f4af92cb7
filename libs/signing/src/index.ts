export * from './jws.ts';
export * from './keys.ts';
