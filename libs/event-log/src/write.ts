import { type EventDefinitions, versionOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { commitTo } from '@handfast/evidence';
import { type RawBuilder, sql } from 'kysely';
import { type Database, isUniqueViolation, limitLockWaits } from './database.ts';
import type { AnyEvent, EventKey, NewEvent, StoredEvent } from './events.ts';
import { newId } from './ids.ts';
import { onlyIf, PREPARED, textArray } from './statements.ts';

/** An event that is ready to write, and lacks only what the commit gives it. */
export interface Row {
  event: Omit<StoredEvent, 'position' | 'time'>;
  rider: unknown;
  data: string;
  salt: string | null;
  body: string | null;
  key: EventKey | undefined;
}

export function rowOf(
  stream: string,
  version: number,
  { id = newId(), type, data, content, key, rider }: NewEvent<AnyEvent>,
  actor: string | null,
  definitions: EventDefinitions,
): Row {
  const body = content === undefined ? null : JSON.stringify(content);
  const { salt = null, digest: contentDigest = null } = body === null ? {} : commitTo(body);
  const schemaVersion = versionOf(definitions[type]);
  return {
    event: { id, stream, version, type, schemaVersion, actor, data, content, contentDigest },
    data: JSON.stringify(data),
    salt,
    body,
    key,
    rider,
  };
}

/** Holds up every other append until `tx` ends. It then sees all that was committed before. */
export async function lockLog(tx: Database): Promise<void> {
  await limitLockWaits(tx);
  await sql`select from log_head for update`.execute(tx);
}

function versionConflict(cause?: unknown): HandfastError {
  const message = 'Something else changed this at the same moment. Try again.';
  return new HandfastError('version_conflict', message, { cause });
}

/** The condition that the event before each of these is in the log. */
const withoutGaps = (events: Row['event'][]): RawBuilder<unknown> => sql`
  where not exists (
    select from unnest(
      ${textArray(events.map(({ stream }) => stream))},
      ${textArray(events.map(({ version }) => version - 1))}::int[]
    ) as expected (stream, version)
    left join lateral (
      select position from events
      where stream = expected.stream and version = expected.version limit 1
    ) as found on true
    where found.position is null
  )`;

const INSERT_KEYS = sql.raw(`, new_keys as (
  insert into event_keys
  select key, position, now() + ms * interval '1 millisecond' from input where key is not null
)`);

/**
 * Writes appends, each a run of one stream's events, in one statement. A version that is taken
 * breaks the unique constraint; one that would leave a gap writes nothing. Either is a conflict.
 * A key that another event holds gives `key_taken`. `steps` are those of inline projections.
 */
export async function writeEvents(
  db: Database,
  appends: Row[][],
  steps: RawBuilder<unknown>,
): Promise<StoredEvent[][]> {
  const rows = appends.flat();
  const events = rows.map(({ event }) => event);
  const continued = appends.flatMap(([first]) =>
    first && first.event.version > 1 ? first.event : [],
  );
  const hasKeys = rows.some(({ key }) => key);
  const statement = sql<{ base: number; time: Date }>`${PREPARED}
    with head as (
      -- Followers merge logs by time, so time never runs backwards within one.
      update log_head
      set position = position + ${rows.length}, time = greatest(time, clock_timestamp())
      ${onlyIf(continued.length > 0, () => withoutGaps(continued))}
      returning position - ${rows.length} as base, date_trunc('milliseconds', time) as time
    ), input as (
      select head.base + batch.index as position, head.time, batch.*
      from head, unnest(
        ${textArray(events.map(({ id }) => id))}::uuid[],
        ${textArray(events.map(({ stream }) => stream))},
        ${textArray(events.map(({ version }) => version))}::int[],
        ${textArray(events.map(({ type }) => type))},
        ${textArray(events.map(({ schemaVersion }) => schemaVersion))}::int[],
        ${textArray(events.map(({ actor }) => actor))},
        ${textArray(events.map(({ contentDigest }) => contentDigest))},
        ${textArray(rows.map(({ data }) => data))}::json[],
        ${textArray(rows.map(({ salt }) => salt))},
        ${textArray(rows.map(({ body }) => body))},
        ${textArray(rows.map(({ key }) => key?.value))},
        ${textArray(rows.map(({ key }) => key?.lifetimeMs))}::float8[]
      ) with ordinality
      as batch (
        id, stream, version, type, schema_version, actor, digest, data, salt, body, key, ms, index
      )
    ), new_events as (
      insert into events
        (position, id, stream, version, type, schema_version, time, actor, data, content_digest)
      select position, id, stream, version, type, schema_version, time, actor, data, digest from input
    ), new_contents as (
      insert into contents select position, salt, body from input where body is not null
    ) ${onlyIf(hasKeys, () => INSERT_KEYS)} ${steps}
    select base, time from head`;

  const result = await statement.execute(db).catch((error: unknown) => {
    if (isUniqueViolation(error, 'event_keys_pkey'))
      throw new HandfastError('key_taken', 'This has been done already.', { cause: error });
    throw isUniqueViolation(error, 'events_stream_version') ? versionConflict(error) : error;
  });
  const [head] = result.rows;
  if (!head) throw versionConflict();
  const time = head.time.toISOString();
  let position = head.base;
  return appends.map((run) => run.map(({ event }) => ({ ...event, position: ++position, time })));
}
