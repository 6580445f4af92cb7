export {
  archivableMigration,
  archivableStreamsMigration,
  batchOf,
  LOG_STARTS_MIGRATION,
  moveStart,
  pauseRemoval,
  removeStreams,
  removingArchived,
} from './archive.ts';
export { assertWritable, isOutage, lockInTurn, openDatabase, type Database } from './database.ts';
export { type Decider, EventLog } from './event-log.ts';
export { cutContent, eraseContent, eraseStreams } from './contents.ts';
export { newId } from './ids.ts';
export type { AnyProjection, InlineProjection, Projection, Uncommitted } from './projections.ts';
export type { BareEvent, EventKey, NewEvent, StoredEvent } from './events.ts';
export { sweepKeys } from './keys.ts';
export { FOLLOWED, Follower, type Following } from './follower.ts';
export { type FollowedEvent, type Marks, readTogether } from './read-together.ts';
export {
  KeyHolders,
  type OldStream,
  oldStreams,
  remainingPositions,
  remainingStreams,
  streamsGoingOn,
} from './old-streams.ts';
export { dataIdOf, migrate, type Migrations, pendingMigrations } from './migrate.ts';
export { ownerOfStream, Relay } from './relay.ts';
export { transportOf } from './ssl-modes.ts';
export { onlyIf, PREPARED, textArray } from './statements.ts';
export { APPEND_ONLY_MIGRATION, FOLLOWER_MIGRATION, LOG_MIGRATION } from './tables.ts';
export { Turns } from './turns.ts';
export { lockLog } from './write.ts';
export { rebuild, type Replay } from './rebuild.ts';
export { rewrapContent } from './rewrap.ts';
