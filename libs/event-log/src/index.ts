export { isDataError, isOutage, openDatabase, type Database } from './database.ts';
export { type Decider, EventLog, type Projection } from './event-log.ts';
export type { EventKey, NewEvent, StoredEvent } from './events.ts';
export { holderOfKey, sweepKeys } from './keys.ts';
export { type FollowedEvent, Follower, type Following } from './follower.ts';
export { migrate, type Migrations } from './migrate.ts';
export { Relay } from './relay.ts';
export { PREPARED, textArray } from './statements.ts';
export { APPEND_ONLY_MIGRATION, FOLLOWER_MIGRATION, LOG_MIGRATION } from './tables.ts';
