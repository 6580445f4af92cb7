import {
  agentCoreOf,
  descriptionReferenceOf,
  isTerminal,
  projectionOf,
  type Publication,
  type PublicationProjection,
  type RegistrationStatus,
  statusDocumentOf,
} from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import {
  GetSnapshot,
  ListPublications,
  type Page,
  type RegistryEvent,
  type ReplyOf,
  type RequestOf,
  ResolveAgent,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { decodeCursor, pageFrom, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { registrationDecider } from '../registrations/registration.ts';
import { Registrations } from '../registrations/registrations.ts';
import type { Settings } from '../settings.ts';

@Controller()
export class PublicationsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<RegistryEvent>,
    private readonly registrations: Registrations,
  ) {}

  @Handles(ListPublications)
  async list(query: RequestOf<typeof ListPublications>): Promise<Page<PublicationProjection>> {
    const listOf = (value: string | undefined): string[] => (value === undefined ? [] : [value]);
    const wanted = {
      skills: listOf(query.skill),
      capabilities: listOf(query.capability),
      protocolVersions: listOf(query.protocolVersion),
      disclosureClass: query.disclosureClass,
    };
    const rows = await this.db
      .selectFrom('publications')
      .innerJoin('agents', 'agents.agent_id', 'publications.agent_id')
      .select(['agents.agent_id', 'status', 'publication'])
      .where('agents.agent_id', '>', decodeCursor(query.cursor, z.string()) ?? '')
      .where(sql<boolean>`publication @> ${JSON.stringify(wanted)}::jsonb`)
      .where(sql<boolean>`publication ->> 'disclosureClass' = 'public'`)
      .$if(query.namespace !== undefined, (select) =>
        select.where(sql<boolean>`split_part(agents.agent_id, ':', 2) = lower(${query.namespace})`),
      )
      .orderBy('agents.agent_id')
      .limit(query.limit + 1)
      .execute();
    return pageFrom(
      rows,
      query.limit,
      (row) => row.agent_id,
      (row) => this.projectionOf({ agentId: row.agent_id, status: row.status }, row.publication),
    );
  }

  @Handles(ResolveAgent)
  async resolve(request: RequestOf<typeof ResolveAgent>): Promise<ReplyOf<typeof ResolveAgent>> {
    const { agent_id: agentId } = await this.registrations.get(request.agent);
    const agent = await this.log.load(agentId, registrationDecider);
    if (agent?.publication?.disclosureClass !== 'public') {
      throw new HandfastError('agent_not_found', `No agent is registered as ${request.agent}.`);
    }
    const { status, statusChangedAt: effectiveAt, publication } = agent;
    const source = this.settings.HANDFAST_PUBLIC_URL;
    const now = new Date().toISOString();
    const core = agentCoreOf(agent, publication, source);
    return {
      agent: core,
      records: [core, descriptionReferenceOf(agent, publication, source)],
      outcome: isTerminal(status) ? 'terminal_record' : 'active_record',
      status: statusDocumentOf({ agentId, status, effectiveAt, observedAt: now, source }),
      publications: [this.projectionOf(agent, publication)],
      resolution_time: now,
      at: null,
      authoritativeness: 'authoritative',
      projection_lag_seconds: 0,
    };
  }

  @Handles(GetSnapshot)
  async snapshot({ digest }: RequestOf<typeof GetSnapshot>): Promise<ReplyOf<typeof GetSnapshot>> {
    const row = await this.db
      .selectFrom('snapshots')
      .select('bytes')
      .where('digest', '=', digest.toLowerCase())
      .executeTakeFirst();
    if (!row) throw new HandfastError('not_found', 'No snapshot has that digest.');
    return { base64: row.bytes.toString('base64') };
  }

  private projectionOf(
    agent: { agentId: string; status: RegistrationStatus },
    publication: Publication,
  ): PublicationProjection {
    const snapshotUri = `${this.settings.HANDFAST_PUBLIC_URL}/snapshots/${publication.cardDigest}`;
    return projectionOf(agent, publication, snapshotUri);
  }
}
