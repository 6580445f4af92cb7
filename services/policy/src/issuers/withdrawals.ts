import { isGivenTo, type PolicyEvent } from '@handfast/contracts';
import { type Database, EventLog, lockLog } from '@handfast/event-log';
import { awaitLapseOfAllows } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { identityDecider, type StoredIdentity, streamOf } from './identity.ts';
import type { StoredIssuer } from './issuer.ts';
import type { IssuerTables } from './issuers.projection.ts';

export interface Withdrawal {
  subject: string;
  agent: string;
  agentName: string;
}

/** Takes from owners the subjects that they mapped, and that an issuer no longer gives them. */
@Injectable()
export class Withdrawals {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<IssuerTables>,
  ) {}

  async dueUnder(of: StoredIssuer, db = this.db): Promise<Withdrawal[]> {
    const rows = await db
      .selectFrom('identities')
      .select(['subject', 'agent', 'agent_name as agentName', 'as_owner as owner'])
      .where((row) => row.and({ issuer: of.terms.name, generation: of.generation }))
      .orderBy('position')
      .execute();
    return rows.filter(({ owner, subject }) => owner && !isGivenTo(owner, of.terms, subject));
  }

  /** Commits a change of an issuer together with what it withdraws, or neither. */
  async along(
    change: (tx: Database) => Promise<StoredIssuer>,
    actor: string,
  ): Promise<[StoredIssuer, Withdrawal[]]> {
    const [of, withdrawn] = await this.db.transaction().execute(async (tx) => {
      await lockLog(tx);
      const changed = await change(tx);
      const due = await this.dueUnder(changed, tx);
      const streams = [];
      for (const { subject, agent } of due) {
        const stream = streamOf(changed, subject);
        const history = await this.log.read(stream, tx);
        const state = history.reduce<StoredIdentity | null>(identityDecider.evolve, null);
        const command = { type: 'review', of: changed, subject, agent } as const;
        const events = identityDecider.decide(state, command);
        streams.push({ stream, version: history.length, events });
      }
      await this.log.begin(tx, streams, actor);
      return [changed, due] as const;
    });
    this.log.announce();
    if (withdrawn.length > 0) await awaitLapseOfAllows();
    return [of, withdrawn];
  }
}
