import {
  agentDeclaredBy,
  arpaError,
  type Card,
  classify,
  type Publication,
  readCard,
  slotOf,
  summaryOf,
} from '@handfast/arpa';
import type { RegistryEvent } from '@handfast/contracts';
import { hasCode, overLimit } from '@handfast/errors';
import { type Database, EventLog, newId } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { type NewAgent, type Publish, registrationDecider } from '../registrations/registration.ts';

const MAX_LISTED = 1_000;

export interface Observed {
  uri: string;
  bytes: Buffer;
  digest: string;
  card: Card;
}

export function observe(
  uri: string,
  bytes: Buffer,
  options?: { needsEndpoint: boolean },
): Observed {
  return { uri, bytes, digest: sha256(bytes), card: readCard(bytes, options) };
}

/** What a publisher's card must meet, when it is published and each time that it changes. */
export function checkListable({ card }: Observed, agentId: string): void {
  const count = card.skills.size + card.extensions.size + card.flags.length + card.interfaces.size;
  if (count > MAX_LISTED)
    throw overLimit(
      `The card has more skills, capabilities and interfaces than the limit of ${MAX_LISTED}.`,
      { limit: MAX_LISTED, count },
    );
  const declared = agentDeclaredBy(card) ?? agentId;
  if (declared !== agentId)
    throw arpaError(
      'card_context_mismatch',
      `The card's ARPA extension names ${declared}, which is another agent`,
    );
}

export type Terms = Pick<
  Publication,
  'disclosureClass' | 'tenant' | 'grantees' | 'publisher' | 'provenance' | 'signature'
>;

interface Options extends Pick<Publish, 'agent' | 'onlyFor'> {
  actor: string | null;
  tx?: Database<Tables>;
  onlyIfChanged?: boolean;
  /** Record nothing unless this publication is still the current one. */
  onlyAfter?: string;
}

/** An agent that is not registered yet, with its first card. */
export interface Newcomer {
  agent: NewAgent;
  observed: Observed;
  terms: Terms;
  actor: string | null;
}

const MAX_ATTEMPTS = 20;

/** `last` is what the slot holds. */
function publishOf(
  observed: Observed,
  terms: Terms,
  last?: { publication: Publication; bytes: Buffer },
): Publish {
  const { uri, digest, card } = observed;
  const observedAt = new Date().toISOString();
  const previous = last && {
    card: readCard(last.bytes, { needsEndpoint: false }),
    digest: last.publication.cardDigest,
  };
  const publication: Publication = {
    publicationId: `urn:uuid:${newId()}`,
    agentCardUri: uri,
    cardDigest: digest,
    observedAt,
    ...terms,
    ...summaryOf(card),
    compatibility: previous ? classify(previous, observed, observedAt) : null,
  };
  const requiredExtensions = [...card.extensions].flatMap(([name, { required }]) =>
    required ? name : [],
  );
  return {
    type: 'Publish',
    publication,
    requiredExtensions,
    replaces: last?.publication.publicationId,
  };
}

async function keepSnapshots(tx: Database<Tables>, cards: Observed[]): Promise<void> {
  await tx
    .insertInto('snapshots')
    .values(cards.map(({ digest, bytes }) => ({ digest, bytes })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The one way in which a card enters the registry: snapshot, classification and event together. */
@Injectable()
export class Observations {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<RegistryEvent>,
  ) {}

  /** Gives the publication that is current afterwards, if any is. */
  async record(
    agentId: string,
    observed: Observed,
    terms: Terms,
    options: Options,
  ): Promise<Publication | undefined> {
    if (options.tx) return this.write(options.tx, agentId, observed, terms, options);
    for (let attempt = 1; ; attempt += 1) {
      try {
        const publication = await this.db
          .transaction()
          .execute((tx) => this.write(tx, agentId, observed, terms, options));
        this.log.announce();
        return publication;
      } catch (error) {
        if (!hasCode(error, 'version_conflict') || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  /** Registers many agents with the statements that one would take. None of their cards is watched. */
  async introduce(tx: Database<Tables>, newcomers: Newcomer[]): Promise<void> {
    for (const actor of new Set(newcomers.map((one) => one.actor))) {
      const theirs = newcomers.filter((one) => one.actor === actor);
      const streams = theirs.map(({ agent, observed, terms }) => ({
        stream: agent.agentId,
        events: registrationDecider.decide(null, { ...publishOf(observed, terms), agent }),
      }));
      await this.log.begin(tx, streams, actor);
      await keepSnapshots(
        tx,
        theirs.map(({ observed }) => observed),
      );
    }
  }

  private async write(
    tx: Database<Tables>,
    agentId: string,
    observed: Observed,
    terms: Terms,
    { actor, agent, onlyFor, onlyIfChanged, onlyAfter }: Options,
  ): Promise<Publication | undefined> {
    const { digest } = observed;
    const last = await tx
      .selectFrom('publications')
      .innerJoin('snapshots', 'snapshots.digest', 'publications.digest')
      .select(['publication', 'bytes'])
      .where('agent_id', '=', agentId)
      .where('slot', '=', slotOf(terms))
      .where('ended_at', 'is', null)
      .executeTakeFirst();
    const replaces = last?.publication.publicationId;
    if (onlyAfter !== undefined && replaces !== onlyAfter) return last?.publication;
    const isSame =
      last?.publication.cardDigest === digest && last.publication.provenance === terms.provenance;
    if (onlyIfChanged && isSame) return last.publication;

    const command = { ...publishOf(observed, terms, last), agent, onlyFor };
    const { current } = await this.log.execute(agentId, registrationDecider, command, {
      actor,
      tx,
    });
    const publication = current.get(slotOf(terms)) as Publication;
    await keepSnapshots(tx, [observed]);
    if (terms.provenance === 'fetched')
      await sql`
        insert into watches (publication_id) values (${publication.publicationId})
        on conflict (publication_id) do update set checked_at = now(), failure = null`.execute(tx);
    return publication;
  }
}
