export {
  assertWritable,
  isDataError,
  isOutage,
  lockInTurn,
  openDatabase,
  type Database,
} from './database.ts';
export { type Decider, EventLog } from './event-log.ts';
export { newId } from './ids.ts';
export type { AnyProjection, InlineProjection, Projection, Uncommitted } from './projections.ts';
export type { EventKey, NewEvent, StoredEvent } from './events.ts';
export { holdersOfKeys, sweepKeys } from './keys.ts';
export { Follower, type Following } from './follower.ts';
export { type FollowedEvent, type Marks, readTogether } from './read-together.ts';
export { dataIdOf, migrate, type Migrations, pendingMigrations } from './migrate.ts';
export { ownerOfStream, Relay } from './relay.ts';
export { onlyIf, PREPARED, textArray } from './statements.ts';
export { APPEND_ONLY_MIGRATION, FOLLOWER_MIGRATION, LOG_MIGRATION } from './tables.ts';
export { rebuild, type Replay } from './rebuild.ts';
