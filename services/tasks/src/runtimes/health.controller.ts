import { Handles } from '@handfast/bus';
import {
  GetRuntimeHealth,
  type ReplyOf,
  type RequestOf,
  type RuntimeHealth,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { type Contact, Contacts } from './contacts.ts';
import { Presence } from './workers/presence.ts';

@Controller()
export class HealthController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly contacts: Contacts,
    private readonly presence: Presence,
  ) {}

  @Handles(GetRuntimeHealth)
  async health({
    agents,
  }: RequestOf<typeof GetRuntimeHealth>): Promise<ReplyOf<typeof GetRuntimeHealth>> {
    const dids = agents.map(({ did }) => did);
    const contacts = await this.contacts.of(dids);
    const { rows } = await sql<{ callee: string; running: number; waiting: number }>`
      select callee, count(worker)::int as running, count(waits_for)::int as waiting from tasks
      where callee = any(${dids}) and (worker is not null or waits_for = 'runtime')
      group by callee`.execute(this.db);
    const counts = new Map(rows.map((row) => [row.callee, row]));
    return agents.map(({ did, kind }) => {
      const contact = contacts.get(did);
      return {
        status: kind === 'worker' ? this.presenceOf(contact) : outcomeOf(contact),
        lastContactAt: contact?.at.toISOString() ?? null,
        failure: contact?.failure ?? null,
        running: counts.get(did)?.running ?? 0,
        waiting: counts.get(did)?.waiting ?? 0,
      };
    });
  }

  private presenceOf(contact: Contact | undefined): RuntimeHealth['status'] {
    return this.presence.isOnline(contact) ? 'healthy' : 'offline';
  }
}

function outcomeOf(contact: Contact | undefined): RuntimeHealth['status'] {
  if (!contact) return 'unknown';
  return contact.failure ? 'failing' : 'healthy';
}
