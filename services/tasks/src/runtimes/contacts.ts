import { Bus } from '@handfast/bus';
import { ReportFailingRuntime } from '@handfast/contracts';
import { Background } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';

export type Contact = Tables['runtime_contacts'];

const SAVE_EVERY_MS = 1_000;
/** A runtime that goes on failing is reported once in each such period. */
const REPORT_EVERY_MS = 900_000;

/** How the latest contact with each runtime went. Calls only note it; it is saved once a second. */
@Injectable()
export class Contacts {
  private readonly unsaved = new Map<string, { at: number; failure: string | null }>();
  private readonly unreported = new Map<string, string>();
  private saving: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
    background: Background,
  ) {
    background.repeat('save runtime health', { everyMs: SAVE_EVERY_MS }, async () => {
      await this.save();
      await this.report();
    });
  }

  /** `failure` is the reason with which a task failed. */
  note(callee: string, failure: string | null): void {
    this.unsaved.set(callee, { at: Date.now(), failure });
  }

  async of(callees: string[]): Promise<Map<string, Contact>> {
    await this.save();
    const rows = await this.db
      .selectFrom('runtime_contacts')
      .selectAll()
      .where('callee', '=', sql<string>`any(${callees})`)
      .execute();
    return new Map(rows.map((row) => [row.callee, row]));
  }

  private async save(): Promise<void> {
    await (this.saving = this.saving.catch(() => {}).then(() => this.write()));
  }

  private async report(): Promise<void> {
    const occasion = `${Math.floor(Date.now() / REPORT_EVERY_MS)}`;
    const reports = [...this.unreported].map(async ([agent, reason]) => {
      await this.bus.call(ReportFailingRuntime, { agent, reason, occasion });
      this.unreported.delete(agent);
    });
    await Promise.all(reports);
  }

  private async write(): Promise<void> {
    if (this.unsaved.size === 0) return;
    const rows = [...this.unsaved].map(([callee, { at, failure }]) => ({
      callee,
      at: new Date(at),
      failure,
    }));
    this.unsaved.clear();
    for (const { callee, failure } of rows) if (failure) this.unreported.set(callee, failure);
    // In one order everywhere, so that two replicas cannot deadlock.
    await sql`
      insert into runtime_contacts
      select * from json_populate_recordset(null::runtime_contacts, ${JSON.stringify(rows)})
      order by callee
      on conflict (callee) do update set at = excluded.at, failure = excluded.failure
      where runtime_contacts.at <= excluded.at`.execute(this.db);
  }
}
