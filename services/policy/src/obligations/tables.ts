import type { ApprovalStatus } from '@handfast/contracts';

export interface CallRow {
  /** That of the decision. */
  id: string;
  position: number;
  connection_id: string;
  caller: string;
  callee: string;
  task_id: string;
  time: string;
}

export interface ObligationTables {
  usage: { account: string; meter: string; time: Date; total: string };
  approvals: CallRow & {
    action_digest: string;
    status: ApprovalStatus;
    expires_at: string;
    settled_at: string | null;
    settled_by: string | null;
  };
  notifications: CallRow;
}

const CALL_COLUMNS = `
  id text collate "C" primary key,
  position bigint not null unique,
  connection_id text collate "C" not null,
  caller text not null,
  callee text collate "C" not null,
  task_id text not null,
  time text not null`;

export const OBLIGATIONS_MIGRATION = `
  -- Running totals, so that the use in any window is the difference of two rows.
  create table usage (
    account text collate "C",
    meter text collate "C",
    time timestamptz,
    total numeric not null,
    primary key (account, meter, time)
  );

  create table approvals (
    ${CALL_COLUMNS},
    action_digest text not null,
    status text not null,
    expires_at text collate "C" not null,
    settled_at text collate "C",
    settled_by text
  );
  create index on approvals (connection_id, position);
  create index approvals_pending on approvals (connection_id, expires_at) where status = 'pending';
  create index approvals_given on approvals (action_digest, settled_at) where status = 'approved';

  create table notifications (${CALL_COLUMNS});
  create index on notifications (connection_id, position);
`;
