import { parseAgentId } from '@handfast/arpa';
import type { Registration } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';

/** Finds an agent by name, DID or registry id. Hosted names are in lower case, so case is ignored. */
@Injectable()
export class Registrations {
  constructor(private readonly db: Kysely<Tables>) {}

  find(reference: string): Promise<Registration | undefined> {
    const agents = this.db.selectFrom('agents').selectAll();
    const agentId = parseAgentId(reference);
    if (agentId) return agents.where('agent_id', '=', agentId).executeTakeFirst();
    const text = reference.toLowerCase();
    const did = text.replace(/%3a/g, '%3A');
    return agents
      .where((eb) => eb.or([eb('did', 'in', [reference, did]), eb('name', '=', text)]))
      .executeTakeFirst();
  }

  async get(reference: string): Promise<Registration> {
    const registration = await this.find(reference);
    if (!registration) {
      throw new HandfastError('agent_not_found', `No agent is registered as ${reference}.`);
    }
    return registration;
  }
}
