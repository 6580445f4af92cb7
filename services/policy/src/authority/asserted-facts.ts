import type { Message } from '@handfast/a2a';
import { type Evidence, recordIdOfProof } from '@handfast/arpa';
import {
  actorsAssertedBy,
  type Assertions,
  callerOf,
  type DecisionInputs,
  requestAssertedBy,
} from '@handfast/decision';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { partyOf } from '../standings/party-sql.ts';
import type { AuthorityTables } from './tables.ts';

/** Gathers what the registry knows of a message's typed action and actor chain. */
@Injectable()
export class AssertedFacts {
  constructor(private readonly db: Kysely<AuthorityTables>) {}

  areNeeded(inputs: DecisionInputs, { metadata }: Message): boolean {
    const hasGrants = callerOf(inputs)?.authority?.grants !== undefined;
    return hasGrants || metadata?.['actorChain'] !== undefined;
  }

  of(message: Message): Promise<Assertions> {
    return this.refreshed({
      request: requestAssertedBy(message),
      actors: actorsAssertedBy(message),
    });
  }

  /** The same assertions, with the grants that they name as those stand now. */
  async refreshed({
    request,
    actors,
  }: {
    request?: Assertions['request'];
    actors?: ReturnType<typeof actorsAssertedBy>;
  }): Promise<Assertions> {
    const proofs = actors?.chain?.actors.map(({ proof_ref: proof }) => proof) ?? [];
    return {
      request,
      actors: actors && { ...actors, evidence: await this.evidenceFor(proofs) },
    };
  }

  private async evidenceFor(proofs: (string | undefined)[]): Promise<(Evidence | null)[]> {
    const ids = proofs.map((proof) => proof && recordIdOfProof(proof));
    if (!ids.some(Boolean)) return ids.map(() => null);
    const { rows } = await sql<Evidence & { id: string }>`
      select id, digest, chain_of(path) as chain, ${partyOf('holder')} as holder
      from grants join registrations as holder using (agent_id)
      where id = any(${ids.filter(Boolean)})`.execute(this.db);
    const found = new Map(rows.map(({ id, ...evidence }) => [id, evidence]));
    return ids.map((id = '') => found.get(id) ?? null);
  }
}
