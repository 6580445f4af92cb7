import {
  isOperator,
  agentDeclaredBy,
  checkDeclarations,
  MAX_CARD_BYTES,
  parseAgentId,
  projectionOf,
  type Publication,
  type PublicationProjection,
} from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import {
  PublishCard,
  type RegistryEvent,
  type RequestOf,
  WithdrawPublication,
} from '@handfast/contracts';
import { HandfastError, invalidRequest, overLimit } from '@handfast/errors';
import { EventLog, Follower } from '@handfast/event-log';
import { RemoteClient, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { Enforcement } from '../registrations/enforcement.ts';
import { chosenAgentOf, publishedAgentOf, remoteAgentOf } from '../registrations/new-agents.ts';
import { type NewAgent, registrationDecider } from '../registrations/registration.ts';
import {
  agentNotFound,
  type AgentRow,
  isVisibleTo,
  Registrations,
} from '../registrations/registrations.ts';
import type { Settings } from '../settings.ts';
import { CardSignatures } from './card-signatures.ts';
import { assertNotShownElsewhere, disclosureOf } from './disclosure.ts';
import { fetchCard } from './fetch-card.ts';
import { checkListable, observe, Observations } from './observations.ts';

type Request = RequestOf<typeof PublishCard>;

@Controller()
export class PublishingController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<RegistryEvent>,
    private readonly follower: Follower,
    private readonly registrations: Registrations,
    private readonly observations: Observations,
    private readonly signatures: CardSignatures,
    private readonly enforcement: Enforcement,
    private readonly client: RemoteClient,
  ) {}

  @Handles(PublishCard)
  async publish(request: Request): Promise<PublicationProjection> {
    const { url, card: supplied, writer } = request;
    const bytes =
      supplied === undefined ? await fetchCard(this.client, url) : Buffer.from(supplied, 'base64');
    if (bytes.length > MAX_CARD_BYTES)
      throw overLimit(`The card is over the limit of ${MAX_CARD_BYTES} bytes.`, {
        limit: MAX_CARD_BYTES,
        count: bytes.length,
      });
    const observed = observe(url, bytes);
    const { card } = observed;
    checkDeclarations(request, observed);
    const agent = await this.agentFor({
      ...request,
      agent: request.agent ?? agentDeclaredBy(card),
    });
    const agentId = 'agent_id' in agent ? agent.agent_id : agent.agentId;
    checkListable(observed, agentId);
    const current = await this.currentOf(agentId);
    const disclosure = disclosureOf(request, await this.latestOf(agentId, url));
    assertNotShownElsewhere(current, disclosure, observed);
    const served = current.find(({ provenance }) => provenance === 'hosted');
    if (served && disclosure.disclosureClass === 'public' && served.agentCardUri !== url)
      throw invalidRequest(
        `The public card of ${agent.name} is the one that this gateway serves. Choose another disclosure class.`,
      );

    const terms = {
      ...disclosure,
      publisher: writer.actor,
      provenance: supplied === undefined ? 'fetched' : 'supplied',
      signature: await this.signatures.outcomeOf(card, supplied === undefined ? url : undefined),
    } as const;
    const publication = await this.observations.record(agentId, observed, terms, {
      actor: writer.actor,
      agent: 'agentId' in agent ? { ...agent, status: request.status } : undefined,
      onlyFor: writer.role === 'admin' ? undefined : writer.actor,
    });
    await this.enforcement.confirm();
    return this.projectionOf(agentId, publication as Publication);
  }

  @Handles(WithdrawPublication)
  async withdraw({
    id,
    writer,
  }: RequestOf<typeof WithdrawPublication>): Promise<PublicationProjection> {
    const row = await this.db
      .selectFrom('publications')
      .innerJoin('agents', 'agents.agent_id', 'publications.agent_id')
      .select(['agents.agent_id', 'controller', 'publication'])
      .where('publication_id', '=', id)
      .where(isVisibleTo(writer))
      .executeTakeFirst();
    if (!row) throw new HandfastError('record_not_found', `No publication has the id ${id}.`);
    const { agent_id: agentId, controller, publication } = row;
    if (!isOperator(writer) && writer.actor !== controller)
      throw new HandfastError(
        'not_permitted',
        "Only an agent's controller or an admin may withdraw its card.",
      );
    await this.log.execute(
      agentId,
      registrationDecider,
      { type: 'Withdraw', publication },
      { actor: writer.actor },
    );
    return this.projectionOf(agentId, publication);
  }

  /** The agent that is named, or else the one that this writer published the URL for, or a new one. */
  private async agentFor({
    agent: reference,
    url,
    writer,
    unlessListed,
  }: Request): Promise<AgentRow | NewAgent> {
    const { actor } = writer;
    const isAdmin = writer.role === 'admin';
    await this.follower.catchUp();
    if (reference === undefined) {
      const listed = await this.db
        .selectFrom('publications')
        .innerJoin('agents', 'agents.agent_id', 'publications.agent_id')
        .selectAll('agents')
        .where('uri', '=', url)
        .where((eb) =>
          // An admin's agents are all but those of publishers.
          isAdmin
            ? eb.or([eb('controller', '=', actor), eb('did', '!=', eb.ref('agents.agent_id'))])
            : eb('controller', '=', actor),
        )
        .orderBy('publications.position', 'desc')
        .executeTakeFirst();
      if (!listed && isAdmin && unlessListed) await this.assertUnlisted(url);
      return listed ?? (isAdmin ? remoteAgentOf(url, actor) : publishedAgentOf(url, actor));
    }
    const agentId = parseAgentId(reference);
    const known = await this.registrations.find(reference, agentId ? undefined : writer);
    if (known && (isAdmin || known.controller === actor)) return known;
    if (known && agentId) throw new HandfastError('agent_exists', `The id ${agentId} is taken.`);
    if (agentId) return chosenAgentOf(agentId, actor, this.settings.HANDFAST_PUBLIC_URL);
    if (known)
      throw new HandfastError(
        'not_permitted',
        `Only its controller or an admin may publish a card of ${reference}.`,
      );
    throw agentNotFound(reference);
  }

  /** A publisher proves no URL, so an admin's card joins its agent only if the admin names that. */
  private async assertUnlisted(url: string): Promise<void> {
    const listed = await this.db
      .selectFrom('publications')
      .select('agent_id')
      .where('uri', '=', url)
      .where('ended_at', 'is', null)
      .executeTakeFirst();
    if (!listed) return;
    const message = `A publisher lists this URL as ${listed.agent_id}. Give that as the agent to replace its card, or a new registry id to list yours apart.`;
    throw new HandfastError('agent_exists', message);
  }

  /** Withdrawn or not. */
  private async latestOf(agentId: string, url: string): Promise<Publication | undefined> {
    const row = await this.db
      .selectFrom('publications')
      .select('publication')
      .where('agent_id', '=', agentId)
      .where('uri', '=', url)
      .orderBy('position', 'desc')
      .limit(1)
      .executeTakeFirst();
    return row?.publication;
  }

  /** Newest first. */
  private async currentOf(agentId: string): Promise<Publication[]> {
    const rows = await this.db
      .selectFrom('publications')
      .select('publication')
      .where('agent_id', '=', agentId)
      .where('ended_at', 'is', null)
      .orderBy('position', 'desc')
      .execute();
    return rows.map(({ publication }) => publication);
  }

  private async projectionOf(
    agentId: string,
    publication: Publication,
  ): Promise<PublicationProjection> {
    const { status } = await this.registrations.get(agentId);
    return projectionOf({ agentId, status }, publication, this.settings.HANDFAST_PUBLIC_URL);
  }
}
