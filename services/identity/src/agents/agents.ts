import { isDeepStrictEqual } from 'node:util';
import { buildCard, type RuntimeDescription, signCard, withLegacyFields } from '@handfast/a2a';
import { BUILT_IN_CATALOG, keyIdOf } from '@handfast/arp';
import type { AddAgent, IdentityEvent, RefreshAgent, RequestOf } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Addresses } from '../gateway/addresses.ts';
import { Owners } from '../keys/owners.ts';
import { type SealedKey, Vault } from '../keys/vault.ts';
import type { Tables } from '../migrations.ts';
import { type Agent, agentDecider, agentExists, agentNotFound } from './agent.ts';
import { Upstreams, type Wish, wishOf } from './upstreams.ts';

export const OFFERED_SCOPES: string[] = BUILT_IN_CATALOG.scopes.map(({ id }) => id);

const streamOf = (name: string): string => `agent:${name}`;

@Injectable()
export class Agents {
  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly db: Kysely<Tables>,
    private readonly addresses: Addresses,
    private readonly owners: Owners,
    private readonly vault: Vault,
    private readonly upstreams: Upstreams,
  ) {}

  /** Adding an agent again is harmless only if it asks for what is there already. */
  async add({
    name,
    owner: ownerName = name,
    actor,
    ...options
  }: RequestOf<typeof AddAgent>): Promise<Agent> {
    const wish = wishOf(options);
    const agent = (await this.find(name)) ?? (await this.create(name, ownerName, wish, actor));
    const standing = this.upstreams.wishBehind(agent.did, agent.upstream);
    if (agent.owner.name === ownerName && isDeepStrictEqual(standing, wish)) return agent;
    throw agentExists(name);
  }

  async refresh({ name, actor, ...options }: RequestOf<typeof RefreshAgent>): Promise<Agent> {
    const agent = await this.get(name);
    const wish = wishOf(options, this.upstreams.wishBehind(agent.did, agent.upstream));
    const found = wish && (await this.upstreams.resolve(agent.did, wish, agent.upstream));
    const card = this.signedCard(name, agent.key, found && (found.card ?? { name }));
    return this.log.execute(
      streamOf(name),
      agentDecider,
      { type: 'Refresh', name, card, upstream: found?.upstream ?? null },
      { actor },
    );
  }

  find(name: string): Promise<Agent | null> {
    return this.log.load(streamOf(name), agentDecider);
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

  async list(after: string, count: number): Promise<Agent[]> {
    const rows = await this.db
      .selectFrom('agents')
      .select('name')
      .where('name', '>', after)
      .orderBy('name')
      .limit(count)
      .execute();
    return Promise.all(rows.map(({ name }) => this.get(name)));
  }

  private async create(
    name: string,
    ownerName: string,
    wish: Wish | undefined,
    actor: string,
  ): Promise<Agent> {
    const { did, cardUrl } = this.addresses.of(name);
    const found = wish && (await this.upstreams.resolve(did, wish, null));
    const key = this.vault.generateKey();
    const card = this.signedCard(name, key, found && (found.card ?? { name }));
    const owner = { name: ownerName, did: (await this.owners.ensure(ownerName, actor)).did };
    return this.log.execute(
      streamOf(name),
      agentDecider,
      { type: 'Add', name, did, owner, key, cardUrl, card, upstream: found?.upstream ?? null },
      { actor },
    );
  }

  private signedCard(
    name: string,
    key: SealedKey,
    runtime: RuntimeDescription | undefined,
  ): string {
    const { did, baseUrl, pairUrl } = this.addresses.of(name);
    const card = signCard(
      buildCard({ name, did, baseUrl, pairUrl, scopes: OFFERED_SCOPES, runtime }),
      {
        kid: keyIdOf(did),
        jku: `${baseUrl}.well-known/jwks.json`,
        sign: (text) => this.vault.sign(key, text),
      },
    );
    return JSON.stringify(withLegacyFields(card));
  }
}
