import { Handles } from '@handfast/bus';
import { ListRegistryEvents, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { isAgentVisibleTo, isVisibleTo, Registrations } from '../registrations/registrations.ts';
import type { Settings } from '../settings.ts';

@Controller()
export class FeedController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly registrations: Registrations,
  ) {}

  /** `after` in the reply is where to go on from. */
  @Handles(ListRegistryEvents)
  async list({
    agent,
    after,
    limit,
    viewer,
  }: RequestOf<typeof ListRegistryEvents>): Promise<ReplyOf<typeof ListRegistryEvents>> {
    const agent_id = agent && (await this.registrations.get(agent, viewer)).agent_id;
    const rows = await this.db
      .selectFrom('feed')
      .selectAll()
      .where((eb) => eb.and({ agent_id }))
      .where('sequence', '>', after)
      .where(
        sql<boolean>`case when publication_id is null then ${isAgentVisibleTo(viewer, 'feed.agent_id')} else (
          select ${isVisibleTo(viewer)} from publications where publication_id = feed.publication_id
        ) end`,
      )
      .orderBy('sequence')
      .limit(limit)
      .execute();
    const events = rows.map((row) => ({
      event_id: row.event_id,
      event_type: row.type,
      subject: row.agent_id,
      sequence: row.sequence,
      occurred_at: row.time,
      effective_at: row.time,
      issuer: this.settings.HANDFAST_PUBLIC_URL,
      reason_code: row.reason,
      record_refs: [row.record_id],
    }));
    return { events, after: rows.at(-1)?.sequence ?? after };
  }
}
