import { WaitsFor } from '@handfast/contracts';
import { gauge } from '@handfast/telemetry';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';

/** Every replica reports the same count, so take their maximum and not their sum. */
@Injectable()
export class WaitingGauge {
  constructor(db: Kysely<Tables>) {
    gauge('waiting_tasks', 'Tasks that wait for a runtime or an approval.', async (result) => {
      const rows = await db
        .selectFrom('tasks')
        .select(({ fn }) => ['waits_for', fn.countAll<number>().as('count')])
        .where('waits_for', 'is not', null)
        .groupBy('waits_for')
        .execute();
      for (const kind of WaitsFor.options) {
        result.observe(rows.find((row) => row.waits_for === kind)?.count ?? 0, { waits_for: kind });
      }
    });
  }
}
