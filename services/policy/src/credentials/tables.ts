export const POSSESSION_MIGRATION = `
  -- Transient: the proofs that have been used, for as long as they would still be in date.
  create table spent_proofs (
    digest text collate "C" primary key,
    request uuid not null,
    expires_at timestamptz not null
  );
  create index on spent_proofs (expires_at);
`;
