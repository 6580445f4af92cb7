import type { Agreement } from '@handfast/contracts';
import type { JSONColumnType } from 'kysely';

export interface AgreementTables {
  /** Only those in force. */
  agreements: {
    name: string;
    version: number;
    callee_owner: string;
    caller_owner: string;
    body: JSONColumnType<Agreement>;
  };
}

/** Its functions hold the rules of choice, so that the gate applies them in its one statement. */
export const AGREEMENTS_MIGRATION = `
  create table agreements (
    name text collate "C" primary key,
    version integer not null,
    callee_owner text collate "C" not null,
    caller_owner text collate "C" not null,
    body jsonb not null
  );
  create index on agreements (callee_owner, caller_owner, name);

  alter table connections
    add agreement text collate "C",
    add agreement_version integer,
    -- An operator has suspended or revoked it, and nobody has resumed or reinstated it.
    add stops_pair boolean not null default false;
  update connections set stops_pair = true
  where kind = 'hosted' and countersigner is not null
    and (status = 'suspended' or reason = 'user_requested');
  create index on connections (audience, subject) where stops_pair;
  create index on connections (agreement) where agreement is not null and status <> 'revoked';

  create function is_in_group(agent members, selector jsonb) returns boolean
  language sql immutable as $$
    select coalesce(selector -> 'names' ? agent.name, true)
      and agent.labels @> coalesce(selector -> 'labels', '{}')
  $$;

  -- Of the agreements that cover two agents, the first by name.
  create function agreement_between(caller_did text, callee_did text) returns setof agreements
  language sql stable as $$
    select agreements.* from members as caller, members as callee, agreements
    where caller.did = caller_did and callee.did = callee_did and caller_did <> callee_did
      and callee_owner = callee.owner and caller_owner = caller.owner
      and is_in_group(callee, body -> 'agents') and is_in_group(caller, body -> 'peers')
    order by agreements.name limit 1
  $$;

  -- For a connection that was signed from an agreement: whether it would not be signed so today.
  create function is_outdated(signed connections) returns boolean language plpgsql stable as $$
  begin
    return exists (
      select from connections
      where audience = signed.audience and subject = signed.subject and stops_pair
    ) or not exists (
      select from agreement_between(signed.audience, signed.subject)
      where name = signed.agreement and version = signed.agreement_version
    );
  end $$;

  -- The connection on which a call with no token is decided: an explicit one that works, or else
  -- a suspended one, an agreement's, or the latest.
  create function connection_between(caller_did text, callee_did text) returns text
  language plpgsql stable as $$
  begin
    return (
      select id from connections
      where audience = caller_did and subject = callee_did and token_digest is not null
      order by agreement is null and status = 'active' and expires_at > now() desc,
        status = 'suspended' desc, agreement is not null and status = 'active' desc, position desc
      limit 1
    );
  end $$;
`;
