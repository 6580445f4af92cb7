import type { GrantTerms } from '@handfast/arpa';
import { HandfastError } from '@handfast/errors';
import { lockInTurn } from '@handfast/event-log';
import { sql, type Transaction } from 'kysely';
import type { Tables } from '../migrations.ts';

/** The lock lasts until the commit, so of two that expect one count, on any replicas, one fails. */
export async function assertEarlier(
  tx: Transaction<Tables>,
  { subject: { agent, principal }, action_classes: actions }: GrantTerms,
  expected: number,
): Promise<void> {
  await lockInTurn(tx, sql`array[hashtext(${`grants ${agent}`})]`);
  const { count } = await tx
    .selectFrom('grants')
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .where((eb) => eb.and({ agent_id: agent, principal }))
    .where(sql<boolean>`terms ->> 'derives_from' is null`)
    .where(sql<boolean>`(terms -> 'action_classes')::jsonb ?| ${actions}::text[]`)
    .executeTakeFirstOrThrow();
  if (count === expected) return;
  const message = `The grants from ${principal} to ${agent} have changed. Read them again.`;
  throw new HandfastError('version_conflict', message);
}
