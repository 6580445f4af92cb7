export interface ObservingTables {
  /** A row may outlast its `until`. */
  observed_agents: { agent: string; until: string; sources: string[]; per_minute: number };
  /** Sources are not copied here: they are read from the decisions, where they can be erased. */
  observed_calls: { position: number; time: Date; callee: string; caller: string | null };
}

export const OBSERVING_MIGRATION = `
  create table observed_agents (
    agent text collate "C" primary key,
    until text collate "C" not null,
    sources text[] not null,
    per_minute integer not null
  );

  create table observed_calls (
    position bigint primary key,
    time timestamptz not null,
    callee text collate "C" not null,
    caller text collate "C"
  );
  create index on observed_calls (time);
`;
