import { audiencesOf, slotOf } from '@handfast/arpa';
import type { RegistryEvent } from '@handfast/contracts';
import type { Database, Projection } from '@handfast/event-log';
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

export const publicationsProjection: Projection<RegistryEvent, Tables> = {
  tables: ['facets', 'publications'],
  types: ['CardPublished', 'PublicationWithdrawn'],
  async apply(tx, events) {
    for (const { type, data, position, time } of events) {
      if (type === 'PublicationWithdrawn') await vacate(tx, { ...data, time }, []);
      if (type !== 'CardPublished') continue;
      const { agentId, publication } = data;
      const { publicationId, agentCardUri: uri, cardDigest: digest, observedAt } = publication;
      const [slot, audiences] = [slotOf(publication), audiencesOf(publication)];
      await vacate(tx, { agentId, slot, time: observedAt }, audiences);
      const keys = { publication_id: publicationId, agent_id: agentId, position };
      await tx
        .insertInto('publications')
        .values({ ...keys, slot, uri, digest, audiences, publication: JSON.stringify(publication) })
        .execute();
      await sql`
        insert into facets
        select unnest(${facetsOf(agentId, publication)}::uuid[]), ${agentId}, ${publicationId}`.execute(
        tx,
      );
    }
  },
};
