import { Handles } from '@handfast/bus';
import { ListPartners, RaiseLedgerAlarm, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { Alerts } from '../alerts/alerts.ts';

type Raised = RequestOf<typeof RaiseLedgerAlarm>;

/** What the ledger needs of policy in order to witness partners. */
@Controller()
export class WitnessingController {
  constructor(
    private readonly db: Kysely<unknown>,
    private readonly alerts: Alerts,
  ) {}

  @Handles(ListPartners)
  async partners(): Promise<ReplyOf<typeof ListPartners>> {
    const { rows } = await sql<{ did: string }>`
      select (array_agg(partner order by position desc))[1] as did from connections
      where kind = 'remote' and status <> 'revoked' and status <> 'proposed' and expires_at > now()
        and partner like 'did:web:%'
      group by split_part(partner, ':', 3)`.execute(this.db);
    return { dids: rows.map(({ did }) => did) };
  }

  @Handles(RaiseLedgerAlarm)
  async raise(alarm: Raised): Promise<object> {
    const { cosigned, shown } = alarm.evidence;
    await this.alerts.raise(
      { type: 'LedgerAlarmRaised', data: alarm },
      sha256(alarm.status + cosigned + shown),
    );
    return {};
  }
}
