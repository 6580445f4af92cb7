import { coreRecordIdOf, eventTypeOf } from '@handfast/arpa';
import type { RegistryEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';

type Fed = Exclude<RegistryEvent, { type: 'InventoryChanged' | 'OwnerFrozen' | 'OwnerUnfrozen' }>;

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

function entryOf({ type, data }: Fed, isFirst: boolean): Entry {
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
export const feedProjection: Projection<Fed, Tables> = {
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
    const entries = events.map((event, rank) => {
      const { about, publicationId: publication, ...entry } = entryOf(event, event.version === 1);
      const { id, time, position } = event;
      const subject = 'agentId' in about ? { agent: about.agentId } : about;
      return { ...entry, ...subject, publication, id, time, position, rank };
    });
    await sql`
      with entries as (
        select * from json_to_recordset(${JSON.stringify(entries)}) as rows (
          rank int, position bigint, id text, type text, agent text, domain text,
          publication text, record text, reason text, time text)
      ), subjects as (
        select rank, id, agent from entries where agent is not null
        union all
        select rank, id || ':' || agent_id, agent_id
        from entries join agents on agents.domain = entries.domain and agents.position < entries.position
      )
      insert into feed
      select (select coalesce(max(sequence), 0) from feed)
          + row_number() over (order by rank, subjects.agent collate "C"),
        subjects.id, type, subjects.agent, publication, record, reason, time
      from subjects join entries using (rank)`.execute(tx);
  },
};
