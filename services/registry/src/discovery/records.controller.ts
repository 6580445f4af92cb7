import {
  type ArpaRecord,
  CONFORMANCE_ID,
  conformanceDeclarationOf,
  descriptionReferenceOf,
  grantRecordOf,
  isOperator,
  parseAgentId,
  recognitionRecordOf,
  type Viewer,
} from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import {
  GetRegistryRecord,
  GetSnapshot,
  GetVisibleSnapshot,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Proofs, SETTINGS, VERSION } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { RECOGNITION_PREFIX } from '../grants/recognitions.controller.ts';
import type { Tables } from '../migrations.ts';
import {
  isAgentVisibleTo,
  isVisibleTo,
  OPERATOR,
  Registrations,
} from '../registrations/registrations.ts';
import type { Settings } from '../settings.ts';
import { Timelines } from './timelines.ts';

type Snapshot = ReplyOf<typeof GetSnapshot>;
type Found = Promise<ArpaRecord | undefined>;

/** Records by id, and cards by digest. */
@Controller()
export class RecordsController {
  private readonly url: string;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly registrations: Registrations,
    private readonly timelines: Timelines,
    private readonly proofs: Proofs,
  ) {
    this.url = settings.HANDFAST_PUBLIC_URL;
  }

  @Handles(GetRegistryRecord)
  async get({ id, viewer }: RequestOf<typeof GetRegistryRecord>): Promise<ArpaRecord> {
    const record = await this.find(id, viewer);
    if (!record) throw new HandfastError('record_not_found', `No record has the id ${id}.`);
    return this.proofs.sign(record);
  }

  @Handles(GetSnapshot)
  snapshot({ digest }: RequestOf<typeof GetSnapshot>): Promise<Snapshot> {
    return this.visibleSnapshot({ digest, viewer: OPERATOR });
  }

  @Handles(GetVisibleSnapshot)
  async visibleSnapshot({
    digest,
    viewer,
  }: RequestOf<typeof GetVisibleSnapshot>): Promise<Snapshot> {
    const row = await this.db
      .selectFrom('snapshots')
      .select('bytes')
      .where('digest', '=', digest.toLowerCase().replace(/^sha256:/, ''))
      .where(
        sql<boolean>`exists (select from publications where digest = snapshots.digest and ${isVisibleTo(viewer)})`,
      )
      .executeTakeFirst();
    if (!row) throw new HandfastError('not_found', 'No snapshot has that digest.');
    return { base64: row.bytes.toString('base64') };
  }

  private async find(id: string, viewer: Viewer): Found {
    if (id === CONFORMANCE_ID)
      return conformanceDeclarationOf(this.url, VERSION, new Date().toISOString());
    if (id.startsWith(RECOGNITION_PREFIX))
      return this.recognition(id.slice(RECOGNITION_PREFIX.length), viewer);
    const agentId = parseAgentId(id.split('#')[0] ?? '');
    if (!agentId) return (await this.reference(id, viewer)) ?? this.grant(id, viewer);
    const view =
      (await this.registrations.find(agentId, viewer)) &&
      (await this.timelines.view(agentId, viewer));
    return view && [view.core, ...view.records].find((record) => record.record_id === id);
  }

  private async reference(id: string, viewer: Viewer): Found {
    const row = await this.db
      .selectFrom('publications')
      .select(['agent_id as agentId', 'publication', 'ended_at as until'])
      .where('publication_id', '=', id)
      .where(isVisibleTo(viewer))
      .executeTakeFirst();
    return row && descriptionReferenceOf(row, this.url);
  }

  /** A grant needs a key, as evaluating it does, and sight of every agent that it names. */
  private async grant(id: string, viewer: Viewer): Found {
    const row = await this.db
      .selectFrom('grants')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirst();
    if (!row || !viewer) return undefined;
    const { subject, delegates = [], resource_scope: resources = [] } = row.terms;
    const hidden = await this.db
      .selectFrom('agents')
      .select('agent_id')
      .where('agent_id', 'in', [subject.agent, ...delegates, ...resources])
      .where(sql<boolean>`not ${isAgentVisibleTo(viewer, 'agents.agent_id')}`)
      .executeTakeFirst();
    return hidden ? undefined : grantRecordOf(row.terms, row.status, this.url);
  }

  /** It would tell of a domain's hidden agents, so it is shown with one that is visible. */
  private async recognition(domain: string, viewer: Viewer): Found {
    const row = await this.db
      .selectFrom('recognitions')
      .selectAll()
      .where('domain', '=', domain)
      .$if(!isOperator(viewer), (select) =>
        select.where(
          sql<boolean>`exists (select from agents where domain = ${domain} and ${isAgentVisibleTo(viewer, 'agents.agent_id')})`,
        ),
      )
      .orderBy('position', 'desc')
      .executeTakeFirst();
    return row && recognitionRecordOf(row, this.url);
  }
}
