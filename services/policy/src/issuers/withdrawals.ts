import { isGivenTo, type PolicyEvent } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { awaitLapseOfAllows } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { identityDecider, type StoredIdentity, streamOf } from './identity.ts';
import type { StoredIssuer } from './issuer.ts';
import type { IssuerTables } from './issuers.projection.ts';

/** Takes from owners the subjects that they mapped, and that an issuer no longer gives them. */
@Injectable()
export class Withdrawals {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<IssuerTables>,
  ) {}

  async after(of: StoredIssuer, actor: string): Promise<StoredIdentity[]> {
    const rows = await this.db
      .selectFrom('identities')
      .select(['subject', 'agent', 'as_owner'])
      .where((row) => row.and({ issuer: of.terms.name, generation: of.generation }))
      .execute();
    const reviews = rows
      .filter(({ as_owner: owner, subject }) => owner && !isGivenTo(owner, of.terms, subject))
      .map(({ subject, agent }) => {
        const command = { type: 'review', of, subject, agent } as const;
        return this.log.execute(streamOf(of, subject), identityDecider, command, { actor });
      });
    const withdrawn = (await Promise.all(reviews)).filter(({ inForce }) => !inForce);
    if (withdrawn.length > 0) await awaitLapseOfAllows();
    return withdrawn;
  }
}
