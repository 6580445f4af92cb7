import { projectionOf, type PublicationProjection } from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import {
  ListObservations,
  ListPublications,
  type Observation,
  type Page,
  type RequestOf,
  SearchPublications,
} from '@handfast/contracts';
import { decodeCursor, isAmong, pageFrom, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { isVisibleTo, Registrations } from '../registrations/registrations.ts';
import type { Settings } from '../settings.ts';
import { Catalogue, type Listed } from './catalogue.ts';

const keyOf = (row: Listed): string[] => [row.agent_id, row.publication_id];

@Controller()
export class ListsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly catalogue: Catalogue,
    private readonly registrations: Registrations,
  ) {}

  @Handles(ListPublications)
  async list(query: RequestOf<typeof ListPublications>): Promise<Page<PublicationProjection>> {
    const rows = await this.catalogue.page(query);
    return pageFrom(rows, query.limit, keyOf, (row) => this.projectionOf(row));
  }

  @Handles(SearchPublications)
  async search(query: RequestOf<typeof SearchPublications>): Promise<Page<Observation>> {
    const rows = await this.catalogue.page(query);
    return pageFrom(rows, query.limit, keyOf, await this.describerOf(rows));
  }

  @Handles(ListObservations)
  async history({
    agent,
    viewer,
    cursor,
    limit,
  }: RequestOf<typeof ListObservations>): Promise<Page<Observation>> {
    const { agent_id: agentId, status } = await this.registrations.get(agent, viewer);
    const found = await this.db
      .selectFrom('publications')
      .select(['agent_id', 'publication_id', 'publication', 'position', 'ended_at'])
      .where('agent_id', '=', agentId)
      .where('position', '<', decodeCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER)
      .where(isVisibleTo(viewer))
      .orderBy('position', 'desc')
      .limit(limit + 1)
      .execute();
    const rows = found.map((row) => ({ ...row, status }));
    return pageFrom(rows, limit, (row) => row.position, await this.describerOf(rows));
  }

  private async describerOf(
    rows: Listed[],
  ): Promise<(row: Listed & { ended_at?: string | null }) => Observation> {
    const watches = await this.db
      .selectFrom('watches')
      .selectAll()
      .where((eb) =>
        eb('publication_id', '=', eb.fn.any(eb.val(rows.map((row) => row.publication_id)))),
      )
      .execute();
    const hosted = await this.db
      .selectFrom('agents')
      .select(['agent_id', 'name'])
      .where('hosted', '=', true)
      .where(
        isAmong(
          'agent_id',
          rows.map((row) => row.agent_id),
        ),
      )
      .execute();
    return (row) => {
      const watch =
        !row.ended_at && watches.find(({ publication_id: id }) => id === row.publication_id);
      return {
        ...row.publication,
        agentName:
          hosted.find(({ agent_id: id }) => id === row.agent_id)?.name ?? row.publication.name,
        publication: this.projectionOf(row),
        endedAt: row.ended_at ?? null,
        lastCheck: watch ? { time: watch.checked_at.toISOString(), failure: watch.failure } : null,
      };
    };
  }

  private projectionOf({ agent_id: agentId, status, publication }: Listed): PublicationProjection {
    return projectionOf({ agentId, status }, publication, this.settings.HANDFAST_PUBLIC_URL);
  }
}
