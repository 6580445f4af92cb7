export * from './claims.ts';
export * from './didcomm.ts';
export * from './document-keys.ts';
export * from './dpop.ts';
export * from './envelope.ts';
