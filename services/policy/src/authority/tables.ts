import type { GrantStatus, GrantTerms, RecognitionState, RegistrationStatus } from '@handfast/arpa';
import type { Generated, JSONColumnType } from 'kysely';
import type { MemberTables } from './members.ts';

export interface AuthorityTables extends MemberTables {
  registrations: {
    did: string;
    agent_id: string;
    status: RegistrationStatus;
    snapshot: string | null;
    domain: string | null;
    restrictions: string[] | null;
    required_extensions: string[] | null;
    has_grants: Generated<boolean>;
  };
  grants: {
    id: string;
    position: number;
    agent_id: string;
    path: string[];
    terms: JSONColumnType<GrantTerms>;
    digest: string;
    domain: string | null;
    status: GrantStatus;
    dormant: Generated<boolean>;
  };
  recognitions: { domain: string; state: JSONColumnType<RecognitionState> };
}

/** All of these are derived from the registry's log. */
export const AUTHORITY_MIGRATION = `
  create table registrations (
    did text collate "C" primary key,
    agent_id text collate "C" not null unique,
    status text not null,
    snapshot text,
    domain text,
    restrictions text[],
    required_extensions text[],
    has_grants boolean not null default false
  );

  create table grants (
    id text collate "C" primary key,
    position bigint not null,
    agent_id text collate "C" not null,
    -- The ids of its chain, from the principal's own grant down to itself.
    path text[] not null,
    terms jsonb not null,
    digest text not null,
    domain text,
    status text not null,
    -- It is over, and a later grant names all that it did, so the gate need not read it.
    dormant boolean not null default false
  );
  create index on grants (agent_id);
  create index on grants (agent_id) where not dormant;

  create table recognitions (domain text primary key, state jsonb not null);

  -- Functions, so that a statement which seldom needs them does not pay to plan them.
  create function chain_of(ids text[]) returns jsonb language plpgsql stable as $$
  begin
    return (
      select jsonb_agg(terms || jsonb_strip_nulls(jsonb_build_object(
        'status', grants.status,
        'holder', holder.status,
        'recognitions', (
          select jsonb_agg(state order by recognitions.domain) from recognitions
          where recognitions.domain in (grants.domain, holder.domain)
        )
      )) order by cardinality(path))
      from grants join registrations as holder using (agent_id) where id = any(ids)
    );
  end $$;

  create function party_of(agent registrations, with_grants boolean) returns json
  language plpgsql stable as $$
  declare
    authority jsonb := jsonb_strip_nulls(jsonb_build_object('restrictions', agent.restrictions));
    recognition jsonb := (select state from recognitions where domain = agent.domain);
  begin
    if recognition is not null then
      authority := authority || jsonb_build_object('recognition', recognition);
    end if;
    if with_grants and agent.has_grants then
      authority := authority || jsonb_build_object('grants', (
        select jsonb_agg(chain_of(path) order by position desc) from grants
        where agent_id = agent.agent_id and not dormant
      ));
    end if;
    return jsonb_build_object(
      'did', agent.did, 'agentId', agent.agent_id, 'status', agent.status, 'snapshot', agent.snapshot
    ) || case when authority = '{}' then authority else jsonb_build_object('authority', authority) end;
  end $$;
`;
