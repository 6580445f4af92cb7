import type { Connection, ListConnections, Page, RequestOf } from '@handfast/contracts';
import { decodeCursor, isAmong, pageFrom } from '@handfast/service';
import { type Kysely, type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import { idsInLineOf, IS_OVERTAKEN } from '../connections/lines.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { viewOf } from '../connections/view.ts';

type Filter = RequestOf<typeof ListConnections>;

/** As `viewOf` gives it. */
const shownStatusAt = (now: Date): RawBuilder<string> => sql`case
  when reason = 'declined' then reason
  when status <> 'revoked' and agreement is null and expires_at <= ${now} or ${IS_OVERTAKEN} then 'expired'
  else status end`;

/** A renewal joins its line only when it is accepted. */
const isInOrOfferedIn = (line: string): RawBuilder<boolean> => sql`(
  (audience, subject) = (select audience, subject from connections where id = ${line})
  and (id in (${idsInLineOf(line)}) or terms ->> 'replaces' in (${idsInLineOf(line)})))`;

/** A DID is also searched as `name@host`. */
function mentions(text: string): RawBuilder<boolean> {
  const shortened = (did: string): RawBuilder<string> =>
    sql`replace(concat(split_part(${sql.ref(did)}, ':', 5), '@', split_part(${sql.ref(did)}, ':', 3)), '%3A', ':')`;
  return sql`strpos(lower(concat_ws(
    ' ', id, subject, audience, ${shortened('subject')}, ${shortened('audience')}, terms ->> 'purpose'
  )), lower(${text})) > 0`;
}

export async function listConnections(
  db: Kysely<ConnectionTables>,
  filter: Filter,
): Promise<Page<Connection>> {
  const { cursor, limit, agent, caller, callee, agreement, status, expiresBefore, among } = filter;
  const now = new Date();
  const last = decodeCursor(cursor, z.int());
  let query = db
    .selectFrom('connections')
    .selectAll()
    .select(IS_OVERTAKEN.as('isOvertaken'))
    .where((eb) => eb.and({ audience: caller, subject: callee, agreement }));
  if (agent) query = query.where((eb) => eb.or({ subject: agent, audience: agent }));
  if (among)
    query = query.where((eb) => eb.or([isAmong('subject', among), isAmong('audience', among)]));
  if (status) query = query.where(shownStatusAt(now), '=', status);
  if (filter.line) query = query.where(isInOrOfferedIn(filter.line));
  if (filter.search) query = query.where(mentions(filter.search));
  if (filter.withoutReplaced) query = query.where('successor', 'is', null);
  if (expiresBefore) {
    query = query
      .where('status', '<>', 'revoked')
      .where(sql<boolean>`not ${IS_OVERTAKEN}`)
      .where('agreement', 'is', null)
      .where((eb) => eb.between('expires_at', now, new Date(expiresBefore)))
      .orderBy('expires_at')
      .orderBy('position');
    if (last !== undefined)
      query = query.where(
        sql<boolean>`(expires_at, position) >
          (select expires_at, position from connections where position = ${last})`,
      );
  } else {
    query = query
      .where('position', '<', last ?? Number.MAX_SAFE_INTEGER)
      .orderBy('position', 'desc');
  }
  return pageFrom(
    await query.limit(limit + 1).execute(),
    limit,
    (row) => row.position,
    ({ created_at: createdAt, revoked_at: endedAt, lifetime, ...row }) =>
      viewOf({ ...row, createdAt, endedAt, lifetimeSeconds: lifetime ?? undefined }, now),
  );
}
