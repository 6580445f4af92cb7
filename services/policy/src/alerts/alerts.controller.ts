import { Handles } from '@handfast/bus';
import { ReportChangedCard, ReportFailingRuntime, type RequestOf } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { MemberTables } from '../authority/members.ts';
import { Alerts } from './alerts.ts';

/** What other services have found. */
@Controller()
export class AlertsController {
  constructor(
    private readonly alerts: Alerts,
    private readonly db: Kysely<MemberTables>,
  ) {}

  @Handles(ReportChangedCard)
  async cardChanged({ occasion, ...data }: RequestOf<typeof ReportChangedCard>): Promise<object> {
    await this.alerts.raise({ type: 'RuntimeCardChanged', data }, data.agent, occasion);
    return {};
  }

  /** A peer elsewhere fails in the same ways, and is no runtime of ours. */
  @Handles(ReportFailingRuntime)
  async runtimeFailing({
    occasion,
    ...data
  }: RequestOf<typeof ReportFailingRuntime>): Promise<object> {
    const hosted = this.db.selectFrom('members').select('did').where('did', '=', data.agent);
    if (await hosted.executeTakeFirst())
      await this.alerts.raise({ type: 'RuntimeFailing', data }, data.agent, occasion);
    return {};
  }
}
