import { audiencesOfViewer, isOperator, parseAgentId, type Viewer } from '@handfast/arpa';
import { HandfastError } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';

export type AgentRow = Tables['agents'];

/** How a service asks. */
export const OPERATOR = { actor: 'registry', role: 'admin', tenant: null, agent: null };

/** The one visibility rule, for the row of `publications` in scope. */
export function isVisibleTo(viewer: Viewer): RawBuilder<boolean> {
  return isOperator(viewer) ? sql`true` : sql`audiences && ${audiencesOfViewer(viewer)}::text[]`;
}

/** An agent is seen by whoever sees one of its current publications. */
export function isAgentVisibleTo(viewer: Viewer, agentId: string): RawBuilder<boolean> {
  if (isOperator(viewer)) return sql`true`;
  return sql`exists (
    select from publications
    where agent_id = ${sql.ref(agentId)} and ended_at is null and ${isVisibleTo(viewer)}
  )`;
}

/** The same for an agent that is hidden as for one that never was. */
export function agentNotFound(reference: string): HandfastError {
  return new HandfastError('agent_not_found', `No agent is registered as ${reference}.`);
}

/** Finds an agent by name, DID or registry id. Hosted names are in lower case, so case is ignored. */
@Injectable()
export class Registrations {
  constructor(private readonly db: Kysely<Tables>) {}

  find(reference: string, viewer: Viewer = OPERATOR): Promise<AgentRow | undefined> {
    const agents = this.db
      .selectFrom('agents')
      .selectAll()
      .where(isAgentVisibleTo(viewer, 'agents.agent_id'));
    const agentId = parseAgentId(reference);
    if (agentId) return agents.where('agent_id', '=', agentId).executeTakeFirst();
    const text = reference.toLowerCase();
    const did = text.replace(/%3a/g, '%3A');
    // A DID that stands unescaped in a path has lost the escape before its port.
    const ported = reference.replace(/^(did:web:[^:]+):(\d+)(?=:|$)/, '$1%3A$2');
    return agents
      .where((eb) => eb.or([eb('did', 'in', [reference, did, ported]), eb('name', '=', text)]))
      .orderBy(sql`did = ${reference}`, 'desc')
      .executeTakeFirst();
  }

  async get(reference: string, viewer: Viewer = OPERATOR): Promise<AgentRow> {
    const agent = await this.find(reference, viewer);
    if (!agent) throw agentNotFound(reference);
    return agent;
  }
}
