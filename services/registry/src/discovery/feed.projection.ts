import { coreRecordIdOf, eventTypeOf } from '@handfast/arpa';
import type { RegistryEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';

interface Entry {
  type: string;
  reason: string;
  /** ARPA's events are about agents, so a recognition gives one for each agent of its domain. */
  about: { agentId: string } | { domain: string };
  record: string;
  /** The event is shown only to those who see this publication. */
  publicationId?: string;
}

const GRANT_EVENTS = {
  active: 'status.restored',
  suspended: 'delegation.suspended',
  revoked: 'delegation.revoked',
};

function entryOf({ type, data }: RegistryEvent, isFirst: boolean): Entry {
  const ofAgent = (agentId: string): Pick<Entry, 'about' | 'record'> => ({
    about: { agentId },
    record: coreRecordIdOf(agentId),
  });
  switch (type) {
    case 'AgentRegistered':
      return { ...ofAgent(data.agentId), type: 'agent.registered', reason: 'registered' };
    case 'AgentStatusChanged':
      return {
        ...ofAgent(data.agentId),
        type: eventTypeOf(data.from, data.to),
        reason: data.reasonCode ?? `status_${data.to}`,
      };
    case 'AgentTransferred':
      return { ...ofAgent(data.agentId), type: 'agent.updated', reason: 'controller_changed' };
    case 'CardPublished': {
      const { publicationId, compatibility } = data.publication;
      const reason = `card_${compatibility?.classification ?? 'published'}`;
      return {
        ...ofAgent(data.agentId),
        type: 'agent.updated',
        reason,
        record: publicationId,
        publicationId,
      };
    }
    case 'PublicationWithdrawn': {
      const { publicationId } = data;
      return {
        ...ofAgent(data.agentId),
        type: 'agent.updated',
        reason: 'card_withdrawn',
        record: publicationId,
        publicationId,
      };
    }
    case 'GrantIssued':
      return {
        ...ofAgent(data.terms.subject.agent),
        type: 'delegation.issued',
        reason: 'grant_issued',
        record: data.terms.record_id,
      };
    case 'GrantStatusChanged':
      return {
        ...ofAgent(data.agentId),
        type: GRANT_EVENTS[data.to],
        reason: `grant_${data.to}`,
        record: data.id,
      };
    case 'RecognitionChanged': {
      const { status, record_id: record } = data.recognition;
      const change = status === 'withdrawn' ? status : isFirst ? 'added' : 'changed';
      return {
        about: { domain: data.domain },
        type: `recognition.${change}`,
        reason: `recognition_${status}`,
        record,
      };
    }
  }
}

/** The writer holds the log's counter row, so the numbers taken here have no gaps. */
export const feedProjection: Projection<RegistryEvent, Tables> = {
  tables: ['feed'],
  types: [
    'AgentRegistered',
    'AgentStatusChanged',
    'AgentTransferred',
    'CardPublished',
    'PublicationWithdrawn',
    'GrantIssued',
    'GrantStatusChanged',
    'RecognitionChanged',
  ],
  async apply(tx, events) {
    for (const event of events) {
      const {
        type,
        reason,
        about,
        record,
        publicationId = null,
      } = entryOf(event, event.version === 1);
      const subjects =
        'agentId' in about
          ? sql`select ${about.agentId}::text as agent_id`
          : sql`select agent_id from agents where domain = ${about.domain} and position < ${event.position}`;
      await sql`
        insert into feed
        select (select coalesce(max(sequence), 0) from feed) + row_number() over (order by agent_id),
          ${event.id}::text || ${'domain' in about ? sql`':' || agent_id` : sql`''`},
          ${type}, agent_id, ${publicationId}, ${record}, ${reason}, ${event.time}
        from (${subjects}) as subjects`.execute(tx);
    }
  },
};
