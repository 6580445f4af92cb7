import type { PolicyEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import { sql } from 'kysely';
import { kindOf, KINDS, type Notice, type Noticed } from './notices.ts';
import type { ChannelTables } from './tables.ts';

type Change = Extract<PolicyEvent, { type: 'ChannelSet' | 'ChannelRemoved' }>;

/** A burst's first message waits this long for the rest of it. */
const GATHER = sql`interval '1 second'`;
/** A message tells of so many events singly, and counts the rest. */
const FIRST_FEW = '$[0 to 9]';

export const channelsProjection: Projection<Change, ChannelTables> = {
  tables: ['channels'],
  types: ['ChannelSet', 'ChannelRemoved'],
  async apply(tx, events) {
    for (const { type, data, content } of events) {
      await tx.deleteFrom('channels').where('name', '=', data.name).execute();
      if (type === 'ChannelSet')
        await tx
          .insertInto('channels')
          .values({ ...data, origin: content.origin })
          .execute();
    }
  },
};

/**
 * A channel that has been mended is tried at once. One that is gone, or is now another owner's, is
 * owed nothing. It reads `channels` from before the change, so it is applied first.
 */
export const channelChangesProjection: Projection<Change, ChannelTables> = {
  tables: [],
  types: ['ChannelSet', 'ChannelRemoved'],
  async apply(tx, events) {
    for (const { type, data } of events) {
      const { owner = null, events: kept = [] } = type === 'ChannelSet' ? data : {};
      await tx.deleteFrom('channel_attempts').where('name', '=', data.name).execute();
      await sql`
        delete from channel_outbox using channels where channel = name and name = ${data.name}
          and (owner is distinct from ${owner} or type <> all(${kept}::text[]))`.execute(tx);
      await sql`
        update channel_outbox set attempts = 0, due_at = now() where channel = ${data.name}`.execute(
        tx,
      );
    }
  },
};

/** A notification is owed in the commit of its event. */
export const channelOutboxProjection: Projection<Noticed> = {
  tables: [],
  types: Object.keys(KINDS) as Noticed['type'][],
  async apply(tx, events) {
    const rows = events.map(({ type: event, data, time, position }) => {
      const kind = kindOf(event);
      const notice: Notice = { event, time, facts: kind.facts(data) };
      return { type: kind.type, notice, position, ...kind.audience(data) };
    });
    await sql`
      insert into channel_outbox as owed (channel, type, count, notices, due_at)
      select name, type, count(*),
        jsonb_path_query_array(jsonb_agg(notice order by position), ${FIRST_FEW}), now() + ${GATHER}
      from json_to_recordset(${JSON.stringify(rows)})
        as event (type text, notice jsonb, position bigint, agents text[], owner text)
      join channels on type = any(events) and (
        channels.owner is null or channels.owner = event.owner or
        channels.owner in (select owner from members where did = any(agents))
      )
      group by name, type
      on conflict (channel, type) do update set count = owed.count + excluded.count,
        notices = jsonb_path_query_array(owed.notices || excluded.notices, ${FIRST_FEW})`.execute(
      tx,
    );
  },
};
