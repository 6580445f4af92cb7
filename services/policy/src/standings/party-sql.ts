import type { Membership, Party } from '@handfast/decision';
import { type RawBuilder, sql } from 'kysely';

/** A row of `registrations`, under the alias `table`, as a decision's input. */
export function partyOf(table: 'caller' | 'callee' | 'holder'): RawBuilder<Party> {
  // Only a caller's grants bear on a call.
  const grants = table === 'caller';
  return sql.raw(`case
    when ${table}.has_grants or ${table}.domain is not null or ${table}.restrictions is not null
    then party_of(${table}, ${grants})
    else json_build_object('did', ${table}.did, 'agentId', ${table}.agent_id,
      'status', ${table}.status, 'snapshot', ${table}.snapshot) end`);
}

/** Null for an agent that is hosted elsewhere. */
export function membershipOf(did: 'audience' | 'caller.did'): RawBuilder<Membership | null> {
  return sql.raw(`(
    select json_build_object('owner', owner, 'labels', labels) from members where did = ${did}
  )`);
}
