import { counter } from '@handfast/telemetry';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Tables } from '../migrations.ts';
import type { Case } from '../standings/case.ts';

type Member = Partial<Pick<Tables['members'], 'name' | 'owner'>>;

/**
 * Counts decisions by owner and caller. Only a genuine credential names a caller, so strangers add
 * no series, and the SDK folds those past its limit into one.
 */
@Injectable()
export class PartyMetrics {
  private readonly calls = counter('party_decisions', 'Decisions on calls, by owner and caller.');

  /** An agent's name and owner never change. */
  private readonly members = new LRUCache<string, Member>({
    max: 100_000,
    ignoreFetchAbort: true,
    fetchMethod: async (did) =>
      (await this.db
        .selectFrom('members')
        .select(['name', 'owner'])
        .where('did', '=', did)
        .executeTakeFirst()) ?? {},
  });

  constructor(private readonly db: Kysely<Tables>) {}

  /** No call waits for a name, or fails for the want of one. */
  count({ inputs, access, sender }: Case, decision: 'allow' | 'deny'): void {
    const did = access?.caller ?? sender?.caller;
    Promise.all([
      this.members.fetch(inputs.callee.did),
      did ? this.members.fetch(did) : undefined,
    ]).then(
      ([callee, caller]) => {
        const owner = callee?.owner ?? caller?.owner ?? '';
        this.calls.add(1, { owner, caller: caller?.name ?? did ?? '', decision });
      },
      () => {},
    );
  }
}
