import type { TaskState } from '@handfast/a2a';
import { LOG_MIGRATION, type Migrations } from '@handfast/event-log';

export interface Tables {
  tasks: {
    id: string;
    connection_id: string;
    state: TaskState;
    updated_at: Date;
    worker: string | null;
  };
  workers: { id: string; since: Date; seen_at: Date };
  contexts: { digest: string; owner: string };
}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-tasks': `
    create table tasks (
      id uuid primary key,
      connection_id text collate "C" not null,
      state text not null,
      updated_at timestamptz not null,
      -- The replica that is delivering the task, while one is.
      worker uuid
    );
    create index tasks_in_delivery on tasks (worker) where worker is not null;

    -- Not projections: which replicas are alive, and who first used each context id at each agent.
    create table workers (id uuid primary key, since timestamptz not null, seen_at timestamptz not null);
    create table contexts (digest text collate "C" primary key, owner text not null);
  `,
};
