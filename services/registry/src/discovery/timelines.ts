import {
  type AgentCore,
  agentCoreOf,
  aliasRecordsOf,
  type ArpaRecord,
  descriptionReferenceOf,
  type Publication,
  type Viewer,
} from '@handfast/arpa';
import { invalidRequest } from '@handfast/errors';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { isVisibleTo, Registrations } from '../registrations/registrations.ts';
import type { Settings } from '../settings.ts';
import { type Moment, momentOf, type Timeline } from './timeline.ts';

/** An agent at one time, as one caller may see it. */
export interface View extends Moment {
  timeline: Timeline;
  /** Newest first. */
  publications: Publication[];
  core: AgentCore;
  /** Apart from the core. */
  records: ArpaRecord[];
  at: string | undefined;
  now: string;
}

type Found = Omit<Timeline, 'agent'> & {
  cards: { publication: Publication; until: string | null }[];
};

@Injectable()
export class Timelines {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly registrations: Registrations,
  ) {}

  /** Gives nothing for a time before the agent was registered. */
  async view(reference: string, viewer: Viewer, time?: string): Promise<View | undefined> {
    const source = this.settings.HANDFAST_PUBLIC_URL;
    const now = new Date().toISOString();
    if (time && Date.parse(time) > Date.parse(now))
      throw invalidRequest('The time given as at is in the future.');
    const at = time && new Date(time).toISOString();
    const row = await this.registrations.get(reference, viewer);
    const wasCurrent = at
      ? sql`publication ->> 'observedAt' <= ${at} and (ended_at is null or ended_at > ${at})`
      : sql`ended_at is null`;
    const { rows } = await sql<Found>`
      select (
        select json_agg(agent_changes order by position) from agent_changes where agent_id = ${row.agent_id}
      ) as changes, (
        select coalesce(json_agg(recognitions order by position), '[]') from recognitions where domain = ${row.domain}
      ) as recognitions, (
        select coalesce(json_agg(json_build_object('publication', publication, 'until', ended_at) order by position desc), '[]')
        from publications where agent_id = ${row.agent_id} and ${wasCurrent} and ${isVisibleTo(viewer)}
      ) as cards`.execute(this.db);
    const { cards, ...history } = rows[0] as Found;
    const timeline = { agent: row, ...history };
    const moment = momentOf(timeline, { at, now, source });
    if (!moment) return undefined;

    const { agent } = moment;
    if (agent.successor && !(await this.registrations.find(agent.successor, viewer)))
      delete agent.successor;
    const publications = cards.map(({ publication }) => publication);
    const described =
      publications.find(({ disclosureClass }) => disclosureClass === 'public') ?? publications[0];
    const references = cards.map((card) =>
      descriptionReferenceOf({ agentId: agent.agentId, ...card }, source),
    );
    const records = [...references, ...aliasRecordsOf(agent, source)];
    return {
      ...moment,
      timeline,
      publications,
      core: agentCoreOf(agent, described, source),
      records,
      at,
      now,
    };
  }
}
