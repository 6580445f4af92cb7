import { Handles } from '@handfast/bus';
import {
  AddAgent,
  FindHostedAgent,
  FindOwner,
  GetRuntime,
  type HostedAgent,
  LabelAgent,
  ListHostedAgents,
  ListOwnedAgents,
  ListOwners,
  ListOwnKeyHolders,
  type Page,
  RefreshAgent,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { decodeCursor, pageFrom, SETTINGS, summaryOfReach } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { z } from 'zod';
import { Addresses } from '../gateway/addresses.ts';
import { isOurs } from '../keys/key-store.ts';
import { Owners } from '../keys/owners.ts';
import type { Settings } from '../settings.ts';
import { type Agent, summaryOf } from './agent.ts';
import { Agents, type Outcome } from './agents.ts';

@Controller()
export class AgentsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly agents: Agents,
    private readonly owners: Owners,
    private readonly addresses: Addresses,
  ) {}

  @Handles(AddAgent)
  async add(request: RequestOf<typeof AddAgent>): Promise<ReplyOf<typeof AddAgent>> {
    return this.replyOf(await this.agents.add(request));
  }

  @Handles(RefreshAgent)
  async refresh(request: RequestOf<typeof RefreshAgent>): Promise<ReplyOf<typeof RefreshAgent>> {
    return this.replyOf(await this.agents.refresh(request));
  }

  @Handles(LabelAgent)
  async label({ name, labels, actor }: RequestOf<typeof LabelAgent>): Promise<HostedAgent> {
    return this.viewOf(await this.agents.execute(name, { type: 'Label', labels }, actor));
  }

  @Handles(FindOwner)
  async owner({ name }: RequestOf<typeof FindOwner>): Promise<ReplyOf<typeof FindOwner>> {
    const owner = await this.owners.find(name);
    return { owner: owner && { did: owner.did, holdsOwnKey: !isOurs(owner.key) } };
  }

  @Handles(FindHostedAgent)
  async find(by: RequestOf<typeof FindHostedAgent>): Promise<ReplyOf<typeof FindHostedAgent>> {
    const agent = await ('name' in by ? this.agents.find(by.name) : this.agents.findByDid(by.did));
    return { agent: agent && this.viewOf(agent) };
  }

  @Handles(ListHostedAgents)
  async list({
    cursor,
    limit,
    ...filter
  }: RequestOf<typeof ListHostedAgents>): Promise<Page<HostedAgent>> {
    const agents = await this.agents.list(
      decodeCursor(cursor, z.string()) ?? '',
      limit + 1,
      filter,
    );
    return pageFrom(
      agents,
      limit,
      ({ name }) => name,
      (agent) => this.viewOf(agent),
    );
  }

  @Handles(ListOwners)
  async listOwners({
    cursor,
    limit,
    ...filter
  }: RequestOf<typeof ListOwners>): Promise<ReplyOf<typeof ListOwners>> {
    const after = decodeCursor(cursor, z.string()) ?? '';
    const owners = await this.agents.countByOwner(after, limit + 1, filter);
    return pageFrom(
      owners,
      limit,
      ({ name }) => name,
      (owner) => owner,
    );
  }

  @Handles(ListOwnedAgents)
  async owned({ owners }: RequestOf<typeof ListOwnedAgents>): Promise<{ dids: string[] }> {
    return { dids: await this.agents.didsOf(owners) };
  }

  @Handles(ListOwnKeyHolders)
  async ownKeyHolders({
    dids,
  }: RequestOf<typeof ListOwnKeyHolders>): Promise<ReplyOf<typeof ListOwnKeyHolders>> {
    return { holders: await this.agents.ownKeyHoldersAmong(dids) };
  }

  @Handles(GetRuntime)
  async runtime({ did, at }: RequestOf<typeof GetRuntime>): Promise<ReplyOf<typeof GetRuntime>> {
    const upstream = (await this.agents.findByDid(did))?.upstream;
    const all = upstream ? [upstream.runtime, ...(upstream.former ?? [])] : [];
    const runtime = all.find((one) => !at || (one.kind === 'a2a' && one.url === at)) ?? null;
    return { runtime, publicUrl: this.settings.HANDFAST_PUBLIC_URL };
  }

  private replyOf({ agent, warnings, cards }: Outcome): ReplyOf<typeof RefreshAgent> {
    return { ...this.viewOf(agent), warnings: warnings.length > 0 ? warnings : undefined, cards };
  }

  private viewOf({
    name,
    cardUrl,
    did,
    owner,
    labels = {},
    upstream,
    createdAt,
    disclosure = 'public',
  }: Agent): HostedAgent {
    const { baseUrl } = this.addresses.of({ name, cardUrl });
    const summary = summaryOf(upstream);
    const called = upstream?.runtime.kind === 'worker' ? undefined : upstream?.runtime;
    const runtime = summary && { ...summary, ...summaryOfReach(called ?? {}, upstream?.endpoint) };
    return {
      name,
      did,
      owner,
      labels,
      baseUrl,
      disclosure,
      runtime,
      given: { address: upstream?.given, credentialHeader: upstream?.credentialHeader },
      upstream: called?.url ?? null,
      createdAt,
    };
  }
}
