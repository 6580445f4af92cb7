import { buildCard, type RuntimeCard, signCard, withLegacyFields } from '@handfast/a2a';
import { BUILT_IN_CATALOG, keyIdOf } from '@handfast/arp';
import type { AddAgent, IdentityEvent, RefreshAgent, RequestOf } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { RuntimeClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Addresses } from '../gateway/addresses.ts';
import { Owners } from '../keys/owners.ts';
import { type SealedKey, Vault } from '../keys/vault.ts';
import type { Tables } from '../migrations.ts';
import { type Agent, agentDecider, agentNotFound, assertSameAgent } from './agent.ts';
import { discoverRuntime, upstreamUrlOf } from './discover-runtime.ts';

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
    private readonly client: RuntimeClient,
  ) {}

  async add({
    name,
    owner: ownerName = name,
    upstream,
    actor,
  }: RequestOf<typeof AddAgent>): Promise<Agent> {
    const url = upstream === undefined ? undefined : upstreamUrlOf(upstream);
    const existing = await this.find(name);
    if (existing) {
      assertSameAgent(existing, ownerName, url?.href);
      return existing;
    }
    const found = url && (await discoverRuntime(this.client, url));
    const key = this.vault.generateKey();
    const card = this.signedCard(name, key, found?.card);
    const owner = { name: ownerName, did: (await this.owners.ensure(ownerName, actor)).did };
    const { did, cardUrl } = this.addresses.of(name);
    return this.log.execute(
      streamOf(name),
      agentDecider,
      { type: 'Add', name, did, owner, key, cardUrl, card, upstream: found?.upstream ?? null },
      { actor },
    );
  }

  async refresh({ name, upstream, actor }: RequestOf<typeof RefreshAgent>): Promise<Agent> {
    const agent = await this.get(name);
    const given = upstream ?? agent.upstream?.given;
    const found =
      given === undefined ? undefined : await discoverRuntime(this.client, upstreamUrlOf(given));
    const card = this.signedCard(name, agent.key, found?.card);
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

  private signedCard(name: string, key: SealedKey, runtime: RuntimeCard | undefined): string {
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
