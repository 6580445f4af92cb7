import { isTerminal, type Publication, type RegistrationStatus } from '@handfast/arpa';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { Background, RemoteClient, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import { CardSignatures } from './card-signatures.ts';
import { fetchCard } from './fetch-card.ts';
import { checkListable, observe, Observations } from './observations.ts';

const AT_ONCE = 8;
const LONGEST_REST_MS = 30_000;

interface Due {
  id: string;
  agent_id: string;
  status: RegistrationStatus;
  /** Null once it has been replaced or withdrawn. */
  publication: Publication | null;
}

/** Fetches again each card that was published by URL. Only a card that has changed is recorded. */
@Injectable()
export class Watcher {
  constructor(
    @Inject(SETTINGS) { HANDFAST_OBSERVE_INTERVAL: intervalMs }: Settings,
    private readonly db: Kysely<Tables>,
    private readonly observations: Observations,
    private readonly signatures: CardSignatures,
    private readonly client: RemoteClient,
    background: Background,
  ) {
    const everyMs = Math.min(intervalMs, LONGEST_REST_MS);
    if (intervalMs > 0)
      background.repeat('observe cards', { everyMs }, () => this.step(intervalMs));
  }

  /** Taking a watch moves its time on, so no other replica takes it too. */
  private async step(intervalMs: number): Promise<boolean> {
    const { rows } = await sql<Due>`
      with due as (
        update watches set checked_at = now() where publication_id = any(array(
          select publication_id from watches
          where checked_at <= now() - ${intervalMs} * interval '1 millisecond'
          order by checked_at limit ${AT_ONCE} for update skip locked
        )) returning publication_id
      )
      select publication_id as id, agent_id, status,
        case when ended_at is null then publication end as publication
      from due join publications using (publication_id) join agents using (agent_id)`.execute(
      this.db,
    );
    await Promise.all(rows.map((due) => this.check(due)));
    return rows.length === AT_ONCE;
  }

  private async check({ id, agent_id: agentId, status, publication }: Due): Promise<unknown> {
    if (!publication)
      return this.db.deleteFrom('watches').where('publication_id', '=', id).execute();
    if (isTerminal(status)) return undefined;
    let failure: string | null = null;
    try {
      await this.observeAgain(agentId, publication);
    } catch (error) {
      if (!(error instanceof HandfastError)) throw error;
      failure = error.message;
    }
    return this.db
      .updateTable('watches')
      .set({ failure })
      .where('publication_id', '=', id)
      .execute();
  }

  private async observeAgain(agentId: string, last: Publication): Promise<void> {
    const { agentCardUri: uri, disclosureClass, tenant, grantees, publisher, provenance } = last;
    const bytes = await fetchCard(this.client, uri);
    if (sha256(bytes) === last.cardDigest) return;
    const observed = observe(uri, bytes);
    checkListable(observed, agentId);
    const signature = await this.signatures.outcomeOf(observed.card, uri);
    const terms = { disclosureClass, tenant, grantees, publisher, provenance, signature };
    await this.observations.record(agentId, observed, terms, {
      actor: null,
      onlyAfter: last.publicationId,
    });
  }
}
