export * from './agent-id.ts';
export * from './authority.ts';
export * from './lifecycle.ts';
export * from './problems.ts';
export * from './publication.ts';
export * from './records.ts';
export * from './status.ts';
