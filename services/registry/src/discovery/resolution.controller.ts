import {
  arpaError,
  followAlias,
  type HistoricalResolution,
  isTerminal,
  parseAgentId,
  projectionOf,
  recordDigestOf,
  type StatusDocument,
  type Viewer,
} from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import {
  FindVisibleAgent,
  GetStatus,
  type ReplyOf,
  type RequestOf,
  ResolveAgent,
  ResolveAlias,
  ResolveHistory,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Proofs, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { agentNotFound, isVisibleTo, Registrations } from '../registrations/registrations.ts';
import type { Settings } from '../settings.ts';
import { isInDoubt, laterThan, type Moment, momentOf } from './timeline.ts';
import { Timelines, type View } from './timelines.ts';

@Controller()
export class ResolutionController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly registrations: Registrations,
    private readonly timelines: Timelines,
    private readonly proofs: Proofs,
  ) {}

  @Handles(ResolveAgent)
  async resolve(request: RequestOf<typeof ResolveAgent>): Promise<ReplyOf<typeof ResolveAgent>> {
    const view = await this.view(request.agent, request.viewer, request.at);
    const { agent, at } = view;
    const [core, ...records] = await Promise.all([
      this.proofs.sign(view.core),
      ...view.records.map((record) => this.proofs.sign(record)),
    ]);
    return {
      agent: core,
      records: [core, ...records],
      outcome: isTerminal(agent.status) ? 'terminal_record' : 'active_record',
      status: view.status,
      publications: view.publications.map((one) =>
        projectionOf(agent, one, this.settings.HANDFAST_PUBLIC_URL),
      ),
      historical_resolution: at === undefined ? undefined : this.historyOf(view, at),
      resolution_time: view.now,
      at: request.at ?? null,
      authoritativeness: at && isInDoubt(view.timeline, at) ? 'reconstructed' : 'authoritative',
      projection_lag_seconds: 0,
    };
  }

  @Handles(GetStatus)
  async status({ agent, viewer, at }: RequestOf<typeof GetStatus>): Promise<StatusDocument> {
    return (await this.view(agent, viewer, at)).status;
  }

  @Handles(ResolveHistory)
  async history({
    agent,
    viewer,
    at,
  }: RequestOf<typeof ResolveHistory>): Promise<HistoricalResolution> {
    const view = await this.timelines.view(agent, viewer, at);
    if (!view?.at)
      throw arpaError(
        'history_unavailable',
        `No status of ${agent} covers ${at}: historical_evidence_unavailable`,
      );
    return this.historyOf(view, view.at);
  }

  @Handles(ResolveAlias)
  async alias({
    alias,
    viewer,
    at,
  }: RequestOf<typeof ResolveAlias>): Promise<ReplyOf<typeof ResolveAlias>> {
    const [outcome, name] = await followAlias(alias, async (next) => {
      const agent = parseAgentId(next) ? undefined : await this.registrations.find(next, viewer);
      return agent ? [agent.agent_id] : [];
    });
    if (outcome !== 'resolved')
      throw arpaError('alias_conflict', `${alias} names no one agent: ${name}`);
    if (name === alias) throw agentNotFound(alias);
    const { records } = await this.view(name, viewer, at);
    const bindings = records.filter(({ record_type: type }) => type === 'identifier-alias');
    const signed = await Promise.all(bindings.map((record) => this.proofs.sign(record)));
    return { alias, canonical_id: name, records: signed, at: at ?? null };
  }

  @Handles(FindVisibleAgent)
  async find({
    agent,
    viewer,
  }: RequestOf<typeof FindVisibleAgent>): Promise<ReplyOf<typeof FindVisibleAgent>> {
    const found = await this.registrations.find(agent, viewer);
    if (!found) return { agentId: null, snapshots: [] };
    const cards = await this.db
      .selectFrom('publications')
      .select('digest')
      .where('agent_id', '=', found.agent_id)
      .where('ended_at', 'is', null)
      .where(isVisibleTo(viewer))
      .execute();
    return { agentId: found.agent_id, snapshots: cards.map(({ digest }) => digest) };
  }

  private async view(reference: string, viewer: Viewer, at: string | undefined): Promise<View> {
    const view = await this.timelines.view(reference, viewer, at);
    if (!view)
      throw new HandfastError('agent_not_found', `${reference} was not yet registered at ${at}.`);
    return view;
  }

  private historyOf(view: View, at: string): HistoricalResolution {
    const { timeline, now, agent } = view;
    const source = this.settings.HANDFAST_PUBLIC_URL;
    const later = laterThan(timeline, at, view);
    const bases = later.later_material_events.flatMap((event) => event.evidence_reference ?? []);
    const isPartial = isInDoubt(timeline, at);
    return {
      subject: agent.agentId,
      requested_time: at,
      evaluation_time: now,
      state_at_requested_time: view.status,
      current_state: (momentOf(timeline, { now, source }) as Moment).status,
      reconstruction_status: isPartial ? 'reconstructed_partial' : 'authoritative_complete',
      selected_records: [view.core, ...view.records].map((record) => ({
        record_id: record.record_id,
        version: record.issued_at,
        effective_from: record.effective_from,
        effective_until: record.effective_until,
        digest: recordDigestOf(record),
      })),
      ...later,
      retention: { evidence_available: true, status: isPartial ? 'partial' : 'available' },
      // The log is append-only, but it is not checked against the ledger for each request.
      evidence: {
        references: [`${source}/agents/${agent.agentId}/events`, ...new Set(bases)],
        integrity_status: 'partial',
      },
    };
  }
}
