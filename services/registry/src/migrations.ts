import type {
  GrantStatus,
  GrantTerms,
  Publication,
  RecognitionState,
  RegistrationStatus,
  TransitionDetails,
} from '@handfast/arpa';
import {
  FOLLOWER_MIGRATION,
  LOG_MIGRATION,
  LOG_STARTS_MIGRATION,
  type Migrations,
} from '@handfast/event-log';
import type { JSONColumnType } from 'kysely';

/** One step of an agent's timeline. Whatever it leaves out stays as it was. */
export type AgentChange = TransitionDetails & {
  from?: RegistrationStatus;
  to?: RegistrationStatus;
  controller?: string;
};

export interface Tables {
  agents: {
    agent_id: string;
    did: string;
    name: string;
    status: RegistrationStatus;
    controller: string;
    domain: string | null;
    hosted: boolean;
    pruned: boolean;
    position: number;
  };
  agent_changes: {
    agent_id: string;
    position: number;
    time: string;
    change: JSONColumnType<AgentChange>;
  };
  publications: {
    publication_id: string;
    agent_id: string;
    position: number;
    slot: string;
    uri: string;
    digest: string;
    audiences: string[];
    ended_at: string | null;
    publication: JSONColumnType<Publication>;
  };
  facets: { facet: string; agent_id: string; publication_id: string };
  grants: {
    id: string;
    position: number;
    agent_id: string;
    principal: string;
    status: GrantStatus;
    terms: JSONColumnType<GrantTerms>;
    digest: string;
    path: string[];
  };
  recognitions: {
    domain: string;
    position: number;
    time: string;
    state: JSONColumnType<RecognitionState>;
  };
  feed: {
    sequence: number;
    event_id: string;
    type: string;
    agent_id: string;
    publication_id: string | null;
    record_id: string;
    reason: string;
    time: string;
  };
  snapshots: { digest: string; bytes: Buffer };
  watches: { publication_id: string; checked_at: Date; failure: string | null };
}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-follower': FOLLOWER_MIGRATION,
  '003-agents': `
    create table agents (
      agent_id text collate "C" primary key,
      did text not null unique,
      name text not null unique,
      status text not null,
      controller text not null,
      domain text,
      hosted boolean not null,
      position bigint not null
    );
    create index on agents (domain);

    create table agent_changes (
      agent_id text collate "C",
      position bigint,
      time text collate "C" not null,
      change json not null,
      primary key (agent_id, position)
    );

    -- Every observation. One that has ended is seen only by those who see the one that replaced it.
    create table publications (
      publication_id text collate "C" primary key,
      agent_id text collate "C" not null,
      position bigint not null,
      slot text not null,
      uri text not null,
      digest text not null,
      audiences text[] not null,
      ended_at text collate "C",
      publication jsonb not null
    );
    create index on publications (agent_id, position);
    create unique index on publications (agent_id, publication_id) where ended_at is null;
    create index on publications (uri);
    create index on publications (digest);

    -- Each value by which a current publication can be found, in the order in which lists run.
    create table facets (
      facet uuid,
      agent_id text collate "C",
      publication_id text collate "C",
      primary key (facet, agent_id, publication_id)
    );

    create table grants (
      id text collate "C" primary key,
      position bigint not null unique,
      agent_id text collate "C" not null,
      principal text not null,
      status text not null,
      terms json not null,
      digest text not null,
      path text[] not null
    );
    create index on grants (agent_id, position);

    create table recognitions (
      domain text collate "C",
      position bigint,
      time text collate "C" not null,
      state json not null,
      primary key (domain, position)
    );

    -- The log as ARPA's events.
    create table feed (
      sequence bigint primary key,
      event_id text not null,
      type text not null,
      agent_id text collate "C" not null,
      publication_id text collate "C",
      record_id text not null,
      reason text not null,
      time text not null
    );
    create index on feed (agent_id, sequence);

    -- Not a projection: every card ever published, byte for byte, by its SHA-256.
    create table snapshots (digest text primary key, bytes bytea not null);
    create trigger append_only before update or delete or truncate on snapshots
      for each statement execute function refuse_change();

    -- Transient: when each card that is observed on a schedule was last fetched.
    create table watches (
      publication_id text collate "C" primary key,
      checked_at timestamptz not null default now(),
      failure text
    );
    create index on watches (checked_at);
  `,
  // Version 0.1.0 cannot read the stored card of a peer that names no endpoint.
  '004-cards-without-endpoints': 'select',
  '024-pruned-agents': 'alter table agents add column pruned boolean not null default false',
  '025-frozen-owners': 'create table frozen_owners (owner text collate "C" primary key)',
  '031-log-starts-additive': LOG_STARTS_MIGRATION,
  // Generated, so that the cards which are already stored get it too.
  '033-skill-words-additive': `
    create function skill_words(card bytea) returns text language plpgsql immutable as $$
    begin
      return (
        select string_agg(word #>> '{}', ' ')
        from unnest(array['name', 'description', 'tags']) as member, jsonb_path_query(
          ltrim(convert_from(card, 'UTF8'), chr(65279))::jsonb, ('$.skills[*].' || member || '[*]')::jsonpath
        ) as word
      );
    -- Postgres reads less than JSON allows, such as no escaped NUL.
    exception when data_exception or program_limit_exceeded then
      return null;
    end $$;
    alter table snapshots add column skill_words text generated always as (skill_words(bytes)) stored`,
};
