// But for a rewrap, the only ways in which anything that has been appended changes.
// The caller records the erasure.
import { sql } from 'kysely';
import type { Database } from './database.ts';
import { textArray } from './statements.ts';

interface Placed {
  position: number;
}

const positionsOf = (events: Placed[]) => sql`${events.map(({ position }) => position)}::bigint[]`;

/** Gives those that still had content. */
export async function eraseContent(tx: Database, events: Placed[]): Promise<Placed[]> {
  const { rows } = await sql<Placed>`
    delete from contents where position = any(${positionsOf(events)}) returning position`.execute(
    tx,
  );
  return rows;
}

export async function eraseStreams(tx: Database, streams: string[]): Promise<void> {
  await sql`
    delete from contents using events
    where contents.position = events.position and stream = any(${streams})`.execute(tx);
}

/**
 * Leaves a `remnant` in place of content that is still whole, and gives the events that had such.
 * The salt goes too, or the event's digest would confirm a guess at what is gone.
 */
export async function cutContent(
  tx: Database,
  events: (Placed & { remnant: string })[],
): Promise<Placed[]> {
  const positions = positionsOf(events);
  const { rows } = await sql<Placed>`
    update contents set salt = '', body = rest.body
    from unnest(${positions}, ${textArray(events.map(({ remnant }) => remnant))}) as rest (position, body)
    where contents.position = any(${positions}) and contents.position = rest.position and salt <> ''
    returning contents.position`.execute(tx);
  return rows;
}
