import type { AgentCard, RuntimeDescription } from '@handfast/a2a';
import { buildCard, BUILT_IN_CATALOG, MAX_OWNER_CHANGES } from '@handfast/arp';
import {
  type AddAgent,
  type AgentFilter,
  type Among,
  type IdentityEvent,
  readLabelFilter,
  type RefreshAgent,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { canonicalJson } from '@handfast/json';
import { isAmong } from '@handfast/service';
import type { Signer } from '@handfast/signing';
import { Injectable } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import { Addresses } from '../gateway/addresses.ts';
import { partsOf, servedCardOf } from '../keys/card-signing.ts';
import { isLive } from '../keys/key-ring.ts';
import { Owners } from '../keys/owners.ts';
import { isOurs, KeyStore } from '../keys/key-store.ts';
import type { Tables } from '../migrations.ts';
import {
  type Agent,
  agentDecider,
  agentExists,
  agentNotFound,
  cardAfter,
  type Command,
  hasLabels,
  isPrivate,
} from './agent.ts';
import { RuntimeCards } from './runtime-cards.ts';
import { type Wish, wishOf } from './wish.ts';

export const OFFERED_SCOPES: string[] = BUILT_IN_CATALOG.scopes.map(({ id }) => id);

export interface Outcome {
  agent: Agent;
  warnings: string[];
  /** What the served card says before and after, if the two differ. */
  cards?: { before: string; after: string };
}

const streamOf = (name: string): string => `agent:${name}`;

function matches({ text, owner, label = '', among }: AgentFilter & Among): RawBuilder<boolean> {
  const tests = [
    isAmong('did', among),
    ...(text ? [sql`strpos(name, ${text}) > 0`] : []),
    ...(owner ? [sql`owner = ${owner}`] : []),
    ...readLabelFilter(label).map(([key, value]) =>
      value === null ? sql`labels ? ${key}` : sql`labels ->> ${key}::text = ${value}`,
    ),
  ];
  return sql`${sql.join(tests, sql` and `)}`;
}

@Injectable()
export class Agents {
  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly db: Kysely<Tables>,
    private readonly addresses: Addresses,
    private readonly owners: Owners,
    private readonly keyStore: KeyStore,
    private readonly runtimeCards: RuntimeCards,
  ) {}

  /** Adding an agent again is harmless only if it asks for what is there already. */
  async add(request: RequestOf<typeof AddAgent>): Promise<Outcome> {
    const { name, owner: ownerName = name, ownerKey, agentKey } = request;
    const wish = wishOf(request);
    const existing = await this.find(name);
    const outcome = existing ? { agent: existing, warnings: [] } : await this.create(request, wish);
    const { agent } = outcome;
    const hasKeys =
      (ownerKey ?? agent.owner.did) === agent.owner.did &&
      (!agentKey || agentKey === `did:key:${agent.keys[0].publicKey}`);
    const standing = await this.runtimeCards.wishBehind(agent.did, agent.upstream);
    const isSame = canonicalJson(standing ?? {}) === canonicalJson(wish ?? {});
    const isAsShown = !request.disclosure || isPrivate(request) === isPrivate(agent);
    const isLabelled = !request.labels || hasLabels(agent, request.labels);
    if (agent.owner.name === ownerName && isLabelled && isAsShown && hasKeys && isSame)
      return outcome;
    throw agentExists(name);
  }

  /** A dry run gives the agent with the runtime that it would have, and stores nothing. */
  async refresh({
    name,
    disclosure,
    dryRun,
    actor,
    ...options
  }: RequestOf<typeof RefreshAgent>): Promise<Outcome> {
    const agent = await this.get(name);
    const wish = wishOf(options, await this.runtimeCards.wishBehind(agent.did, agent.upstream));
    const found =
      wish && (await this.runtimeCards.resolve(agent.did, wish, options, agent.upstream));
    const content = this.cardOf(agent, found && (found.card ?? { name }));
    const upstream = found?.upstream ?? null;
    const [before, after] = [canonicalJson(partsOf(agent.card).content), canonicalJson(content)];
    return {
      agent: dryRun
        ? { ...agent, upstream, disclosure: disclosure ?? agent.disclosure }
        : await this.execute(name, { type: 'Refresh', content, upstream, disclosure }, actor),
      warnings: found?.warnings ?? [],
      cards: before === after ? undefined : { before, after },
    };
  }

  async rotateCallbackKey(name: string, actor: string): Promise<void> {
    const { did, card, upstream } = await this.get(name);
    if (upstream?.runtime.kind !== 'webhook') return;
    const runtime = {
      ...upstream.runtime,
      sealedCallbackKey: await this.runtimeCards.newCallbackKey(did),
    };
    const { content } = partsOf(card);
    await this.execute(
      name,
      { type: 'Refresh', content, upstream: { ...upstream, runtime } },
      actor,
    );
  }

  /** `holder` signs for a key that the gateway does not hold. */
  async execute(name: string, command: Command, actor: string, holder?: Signer): Promise<Agent> {
    const now = new Date();
    const dated = { ...command, name, now };
    // Signed for the state that is decided on, so that a rotation cannot slip in between.
    const withCard = async (agent: Agent | null) => {
      const { content, keys } = cardAfter(agent, dated);
      const { baseUrl } = agent ? this.addresses.of(agent) : this.addresses.forNew(name);
      const jku = `${baseUrl}.well-known/jwks.json`;
      const live = keys.filter((key) => isLive(key, now));
      const card = await servedCardOf(content, { keys: live, jku, before: agent?.card }, (key) =>
        key.kid === holder?.kid ? holder.sign : this.keyStore.signerOf(key),
      );
      return { ...dated, card };
    };
    return this.withOwner(
      await this.log.execute(streamOf(name), agentDecider, withCard, { actor }),
    );
  }

  async find(name: string): Promise<Agent | null> {
    const agent = await this.log.load(streamOf(name), agentDecider);
    return agent && this.withOwner(agent);
  }

  async get(name: string): Promise<Agent> {
    const agent = await this.find(name);
    if (!agent) throw agentNotFound(name);
    return agent;
  }

  async findByDid(did: string): Promise<Agent | null> {
    const row = await this.db
      .selectFrom('agents')
      .select('name')
      .where('did', '=', did)
      .executeTakeFirst();
    return row ? this.find(row.name) : null;
  }

  async getByDid(did: string): Promise<Agent> {
    const agent = await this.findByDid(did);
    if (!agent) throw new HandfastError('agent_not_found', `${did} is not hosted here.`);
    return agent;
  }

  async didsOf(owners: string[]): Promise<string[]> {
    const rows = await this.db
      .selectFrom('agents')
      .select('did')
      .where(isAmong('owner', owners))
      .execute();
    return rows.map(({ did }) => did);
  }

  async ownKeyHoldersAmong(dids: string[]): Promise<{ did: string; name: string }[]> {
    const rows = await this.db
      .selectFrom('agents')
      .select(['did', 'name', 'owner'])
      .where(isAmong('did', dids))
      .execute();
    const names = new Set(rows.map(({ owner }) => owner));
    const owners = await Promise.all([...names].map((name) => this.owners.get(name)));
    const holding = new Set(owners.filter(({ key }) => !isOurs(key)).map(({ name }) => name));
    return rows.filter(({ owner }) => holding.has(owner)).map(({ did, name }) => ({ did, name }));
  }

  async list(after: string, count: number, filter: AgentFilter & Among = {}): Promise<Agent[]> {
    const rows = await this.db
      .selectFrom('agents')
      .select('name')
      .where('name', '>', after)
      .where(matches(filter))
      .orderBy('name')
      .limit(count)
      .execute();
    return Promise.all(rows.map(({ name }) => this.get(name)));
  }

  countByOwner(
    after: string,
    count: number,
    { text = '', among }: Pick<AgentFilter, 'text'> & Among,
  ): Promise<{ name: string; agents: number }[]> {
    return this.db
      .selectFrom('agents')
      .select((eb) => ['owner as name', eb.fn.countAll<number>().as('agents')])
      .where('owner', '>', after)
      .where(sql<boolean>`strpos(owner, ${text}) > 0`)
      .where(isAmong('did', among))
      .groupBy('owner')
      .orderBy('owner')
      .limit(count)
      .execute();
  }

  /** So all of an owner's agents have its new key from one commit on. */
  private async withOwner(agent: Agent): Promise<Agent> {
    const { name, did, changes } = await this.owners.get(agent.owner.name);
    return { ...agent, owner: { name, did }, ownerChanges: changes.slice(-MAX_OWNER_CHANGES) };
  }

  private async create(
    request: RequestOf<typeof AddAgent>,
    wish: Wish | undefined,
  ): Promise<Outcome> {
    const {
      name,
      owner: ownerName = name,
      ownerKey,
      agentKey,
      labels,
      disclosure,
      actor,
    } = request;
    const { did, cardUrl } = this.addresses.forNew(name);
    const found = wish && (await this.runtimeCards.resolve(did, wish, request, null));
    const key = await this.keyStore.keyFor(agentKey);
    const content = this.cardOf({ name, cardUrl }, found && (found.card ?? { name }));
    const owner = {
      name: ownerName,
      did: (await this.owners.ensure(ownerName, ownerKey, actor)).did,
    };
    const upstream = found?.upstream ?? null;
    const command = {
      type: 'Add',
      did,
      owner,
      labels,
      key,
      cardUrl,
      content,
      upstream,
      disclosure,
    } as const;
    return { agent: await this.execute(name, command, actor), warnings: found?.warnings ?? [] };
  }

  private cardOf(
    { name, cardUrl }: Pick<Agent, 'name' | 'cardUrl'>,
    runtime: RuntimeDescription | undefined,
  ): AgentCard {
    const { did, baseUrl, pairUrl } = this.addresses.of({ name, cardUrl });
    return buildCard({ name, did, baseUrl, pairUrl, scopes: OFFERED_SCOPES, runtime });
  }
}
