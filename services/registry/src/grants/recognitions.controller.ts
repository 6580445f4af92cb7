import {
  domainOf,
  type RecognitionRecord,
  recognitionRecordOf,
  type RecognitionState,
} from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import {
  ChangeRecognition,
  ListRecognitions,
  type Page,
  type RegistryEvent,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { type Decider, EventLog } from '@handfast/event-log';
import { decodeCursor, pageFrom, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { Enforcement } from '../registrations/enforcement.ts';
import type { Settings } from '../settings.ts';

interface Recognition {
  domain: string;
  state: RecognitionState;
  time: string;
}

/** Pairing accepts a domain without a record, so one that was never added can be withdrawn. */
export const recognitionDecider: Decider<Recognition, Omit<Recognition, 'time'>, RegistryEvent> = {
  decide: (known, { domain, state }) =>
    known?.state.status === state.status && known.state.effective_until === state.effective_until
      ? []
      : [{ type: 'RecognitionChanged', data: { domain, recognition: state } }],
  evolve: (known, { type, data, time }) =>
    type === 'RecognitionChanged' ? { domain: data.domain, state: data.recognition, time } : known,
};

export const RECOGNITION_PREFIX = 'urn:handfast:recognition:';

@Controller()
export class RecognitionsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<RegistryEvent>,
    private readonly enforcement: Enforcement,
  ) {}

  @Handles(ChangeRecognition)
  async change(
    request: RequestOf<typeof ChangeRecognition>,
  ): Promise<ReplyOf<typeof ChangeRecognition>> {
    const { status, effective_until: until, actor } = request;
    const domain = domainOf(request.domain);
    if (!domain) throw invalidRequest('Name the domain by its host name, such as partner.example.');
    if (until && Date.parse(until) <= Date.now())
      throw invalidRequest(`The recognition would end at ${until}, which is past.`);
    const id = RECOGNITION_PREFIX + domain;
    const state = {
      record_id: id,
      status,
      effective_until: until ? new Date(until).toISOString() : null,
    };
    const recognition = await this.log.execute(
      id,
      recognitionDecider,
      { domain, state },
      { actor },
    );
    await this.enforcement.confirm({ stops: status === 'withdrawn' });
    const { agents } = await this.db
      .selectFrom('agents')
      .select((eb) => eb.fn.countAll<number>().as('agents'))
      .where('domain', '=', domain)
      .executeTakeFirstOrThrow();
    return {
      ...recognitionRecordOf(recognition, this.settings.HANDFAST_PUBLIC_URL),
      affected_agents: agents,
    };
  }

  @Handles(ListRecognitions)
  async list({
    status,
    cursor,
    limit,
  }: RequestOf<typeof ListRecognitions>): Promise<Page<RecognitionRecord>> {
    const { rows } = await sql<Recognition>`
      select * from (
        select distinct on (domain) domain, state, time from recognitions
        where domain > ${decodeCursor(cursor, z.string()) ?? ''} order by domain, position desc
      ) as latest
      where ${status ? sql`state ->> 'status' = ${status}` : sql`true`}
      order by domain limit ${limit + 1}`.execute(this.db);
    return pageFrom(
      rows,
      limit,
      (row) => row.domain,
      (row) => recognitionRecordOf(row, this.settings.HANDFAST_PUBLIC_URL),
    );
  }
}
