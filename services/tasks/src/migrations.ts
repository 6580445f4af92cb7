import type { TaskState } from '@handfast/a2a';
import type { WaitsFor } from '@handfast/contracts';
import {
  LOG_MIGRATION,
  archivableStreamsMigration,
  LOG_STARTS_MIGRATION,
  type Migrations,
} from '@handfast/event-log';
import type { Generated } from 'kysely';

export interface Tables {
  tasks: {
    id: string;
    /** That on which it was begun, and the first of its line if that is another. */
    connection_id: string;
    line: string | null;
    callee: string;
    context_digest: string;
    /** Of its end user, if it has one. The row goes when the task is erased. */
    user_digest: string | null;
    version: number;
    state: TaskState;
    updated_at: Date;
    /** The replica that has claimed it. Stored data calls a replica a worker. */
    worker: string | null;
    waits_for: WaitsFor | null;
    lifetime: number | null;
    erase_at: Date | null;
  };
  pushes: {
    task_id: string;
    slot: number;
    connection_id: string;
    position: number;
    through: number;
    attempts: number;
    due_at: Generated<Date>;
  };
  workers: { id: string; since: Date; seen_at: Date };
  contexts: { digest: string; owner: string; claimed_at: Date | null; used_at: Date };
  context_aliases: { digest: string; claim: string; wrapped: Buffer; used_at: Date };
  runtime_contacts: { callee: string; at: Date; failure: string | null };
}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-tasks': `
    create table tasks (
      id uuid primary key,
      connection_id text collate "C" not null,
      callee text collate "C" not null,
      context_digest text collate "C" not null,
      version integer not null,
      state text not null,
      -- The time of its status.
      updated_at timestamptz not null,
      -- The replica that is delivering the task, while one is.
      worker uuid,
      waits_for text,
      -- Under delete_after: the seconds that it is kept once it is over, and when those run out.
      lifetime integer,
      erase_at timestamptz
    );
    create index tasks_to_erase on tasks (erase_at) where erase_at is not null;
    create index tasks_of_connection on tasks (connection_id, updated_at, id);
    create index tasks_waiting on tasks (waits_for, callee, updated_at) where waits_for is not null;
    create index tasks_at_rest on tasks (updated_at) where worker is null;
    create index tasks_in_delivery on tasks (worker) where worker is not null;
    create index tasks_asking on tasks (updated_at) where state = 'TASK_STATE_INPUT_REQUIRED';

    create table pushes (
      task_id uuid not null,
      slot integer not null,
      connection_id text collate "C" not null,
      -- Of the event that holds the config.
      position bigint not null,
      -- The rest is transient: the last version acknowledged, and when a lease or a backoff ends.
      through integer not null,
      attempts integer not null,
      due_at timestamptz not null default '-infinity',
      primary key (task_id, slot)
    );

    -- Not projections: which replicas are alive, and who first used each context id at each agent.
    create table workers (id uuid primary key, since timestamptz not null, seen_at timestamptz not null);
    create table contexts (digest text collate "C" primary key, owner text not null);

    -- Not a projection: the DIDComm callers that await a response.
    create table owed_responses (
      task_id uuid primary key,
      decision_id text not null,
      attempts integer not null,
      due_at timestamptz not null
    );

    -- Transient: how the latest contact with each agent's runtime went.
    create table runtime_contacts (callee text collate "C" primary key, at timestamptz not null, failure text);
  `,
  // Not additive: 0.1.0 would round long numbers, and send an agent the caller's id for a context.
  '003-context-aliases': `
    -- Null in the claims that 0.1.0 made.
    alter table contexts add column claimed_at timestamptz;
    -- It has no index, which every new conversation would pay for.
    alter table contexts add column used_at timestamptz not null default now();
    create index tasks_awaiting_auth on tasks (id) where state = 'TASK_STATE_AUTH_REQUIRED';

    -- Not a projection: the id that an agent has issued for a caller's, and its row in contexts.
    create table context_aliases (
      digest text collate "C" primary key,
      claim text collate "C" not null,
      wrapped bytea not null,
      used_at timestamptz not null default now()
    );
  `,
  '021-lines': `
    alter table tasks add column line text collate "C";
    create index tasks_of_line on tasks (line, updated_at, id) where line is not null;
  `,
  '023-users': 'alter table tasks add column user_digest text collate "C";',
  '030-folds': `
    -- Not a projection: a long task as callers see it, at one version. It is made again when missed.
    create table folds (
      id uuid primary key,
      version integer not null,
      -- How many its whole history has.
      messages integer not null,
      head text not null,
      artifacts text not null
    );
  `,
  // Not additive: earlier versions take a log to have no gaps.
  '031-archive': LOG_STARTS_MIGRATION + archivableStreamsMigration(['task', 'reads', 'erasure']),
};
