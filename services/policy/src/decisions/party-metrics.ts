import { counter } from '@handfast/telemetry';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Tables } from '../migrations.ts';
import type { Case } from '../standings/case.ts';

type Member = Partial<Pick<Tables['members'], 'name' | 'owner'>>;

/**
 * Counts decisions by owner and by caller. Only a genuine credential names a caller, so strangers add
 * no series. One counter with both labels would have a series for each pair, and the SDK's limit
 * would not stop that, since it begins afresh at each scrape.
 */
@Injectable()
export class PartyMetrics {
  private readonly byOwner = counter('owner_decisions', 'Decisions on calls, by owner.');
  private readonly byCaller = counter('caller_decisions', 'Decisions on calls, by caller.');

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
        this.byOwner.add(1, { owner, decision });
        this.byCaller.add(1, { caller: caller?.name ?? did ?? '', decision });
      },
      () => {},
    );
  }
}
