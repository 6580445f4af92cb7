export * from './fetch-document.ts';
export * from './host.ts';
export * from './party.ts';
