/** Defines `refuse_change`, the trigger function for tables that only grow. */
export const APPEND_ONLY_MIGRATION = `
  create function refuse_change() returns trigger language plpgsql as $$
  begin
    raise exception '% is append-only', tg_table_name;
  end $$;
`;

export const LOG_MIGRATION = `
  ${APPEND_ONLY_MIGRATION}

  -- The counter that positions come from. A writer holds this row until it commits, so positions
  -- have no gaps and become visible in order.
  create table log_head (
    position bigint not null,
    time timestamptz not null,
    single boolean primary key default true check (single)
  );
  insert into log_head values (0, '-infinity');

  create table events (
    position bigint primary key,
    id uuid not null,
    stream text collate "C" not null,
    version integer not null,
    type text not null,
    schema_version integer not null,
    time timestamptz not null,
    actor text,
    data json not null,
    content_digest text,
    constraint events_stream_version unique (stream, version)
  );
  create trigger append_only before update or delete or truncate on events
    for each statement execute function refuse_change();

  -- What may have to be erased. The event keeps a salted digest, which alone reveals nothing.
  create table contents (position bigint primary key, salt text not null, body text not null);

  create table event_keys (
    key text collate "C" primary key,
    position bigint not null,
    expires_at timestamptz not null
  );
  create index on event_keys (expires_at);
`;

export const FOLLOWER_MIGRATION = `
  create table follower (
    positions jsonb not null,
    single boolean primary key default true check (single)
  );
  insert into follower values ('{}');
`;
