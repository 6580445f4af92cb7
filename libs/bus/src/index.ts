export { BatchServer, Handles } from './batch-server.ts';
export { Bus } from './bus.ts';
export { connectionOptions, inboxPrefixOf, warningsOfNatsUrl } from './connection.ts';
export { presenceSubjectOf, subjectAt } from './replicas.ts';
export { leaveWhenStale } from './stale.ts';
