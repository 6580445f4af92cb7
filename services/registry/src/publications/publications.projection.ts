import { audiencesOf, slotOf } from '@handfast/arpa';
import type { RegistryEvent } from '@handfast/contracts';
import type { Database, Projection, StoredEvent } from '@handfast/event-log';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { facetsOf } from './facets.ts';

/** Ends the slot's current publication, and hides its past from all who are not in `audiences`. */
async function vacate(
  tx: Database<Tables>,
  { agentId, slot, time }: { agentId: string; slot: string; time: string },
  audiences: string[],
): Promise<void> {
  const inSlot = tx
    .updateTable('publications')
    .where('agent_id', '=', agentId)
    .where('slot', '=', slot);
  const ended = await inSlot
    .set({ ended_at: time })
    .where('ended_at', 'is', null)
    .returning('publication')
    .executeTakeFirst();
  if (!ended) return;
  await sql`
    delete from facets where facet = any(${facetsOf(agentId, ended.publication)}::uuid[])
      and agent_id = ${agentId} and publication_id = ${ended.publication.publicationId}`.execute(
    tx,
  );
  await inSlot
    .set({
      audiences: sql`array(select unnest(audiences) intersect select unnest(${audiences}::text[]))`,
    })
    .where(sql<boolean>`not audiences <@ ${audiences}::text[]`)
    .execute();
}

type Published = StoredEvent<Extract<RegistryEvent, { type: 'CardPublished' }>>;

async function list(tx: Database<Tables>, events: Published[]): Promise<void> {
  if (events.length === 0) return;
  const rows = events.map(({ data: { agentId, publication }, position }) => ({
    publication_id: publication.publicationId,
    agent_id: agentId,
    position,
    slot: slotOf(publication),
    uri: publication.agentCardUri,
    digest: publication.cardDigest,
    audiences: audiencesOf(publication),
    publication: JSON.stringify(publication),
  }));
  await tx.insertInto('publications').values(rows).execute();
  const facets = events.flatMap(({ data: { agentId, publication } }) =>
    facetsOf(agentId, publication).map((facet) => ({
      facet,
      agent: agentId,
      id: publication.publicationId,
    })),
  );
  await sql`
    insert into facets
    select * from json_to_recordset(${JSON.stringify(facets)}) as rows (facet uuid, agent text, id text)`.execute(
    tx,
  );
}

/** A card that directly follows its agent's registration replaces none. */
const isFirstCard = (event: StoredEvent<RegistryEvent>): event is Published =>
  event.type === 'CardPublished' && event.version === 2;

export const publicationsProjection: Projection<RegistryEvent, Tables> = {
  tables: ['facets', 'publications'],
  types: ['CardPublished', 'PublicationWithdrawn'],
  async apply(tx, events) {
    await list(tx, events.filter(isFirstCard));
    for (const event of events.filter((one): boolean => !isFirstCard(one))) {
      if (event.type === 'PublicationWithdrawn')
        await vacate(tx, { ...event.data, time: event.time }, []);
      if (event.type !== 'CardPublished') continue;
      const { agentId, publication } = event.data;
      const place = { agentId, slot: slotOf(publication), time: publication.observedAt };
      await vacate(tx, place, audiencesOf(publication));
      await list(tx, [event]);
    }
  },
};
