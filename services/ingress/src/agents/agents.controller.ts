import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  AddAgent,
  catchUpOf,
  CatchUpRegistryAlone,
  FindHostedAgent,
  FindVisibleAgent,
  GetRegistration,
  type HostedAgent,
  LabelAgent,
  ListHostedAgents,
  RefreshAgent,
  SettleAgent,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { cardChangeOf } from './card-change.ts';
import { pageWithHealth } from './health.ts';

type Agent = OutputOf<typeof ROUTES.showAgent>;

@Controller()
export class AgentsController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.addAgent)
  async add(
    @Input() input: InputOf<typeof ROUTES.addAgent>,
  ): Promise<OutputOf<typeof ROUTES.addAgent>> {
    if (input.name.includes('.')) await this.assertNotRemote(`did:web:${input.name}`);
    return this.published(await this.bus.call(AddAgent, input));
  }

  @Serves(ROUTES.refreshAgent)
  async refresh(
    @Input() { agent, ...changes }: InputOf<typeof ROUTES.refreshAgent>,
  ): Promise<OutputOf<typeof ROUTES.refreshAgent>> {
    const { name } = await this.show({ agent, actor: changes.actor });
    const { cards, ...refreshed } = await this.bus.call(RefreshAgent, { name, ...changes });
    return { ...(await this.published(refreshed)), ...cardChangeOf(cards, refreshed.warnings) };
  }

  @Serves(ROUTES.labelAgent)
  async label(
    @Input() { agent, labels, actor }: InputOf<typeof ROUTES.labelAgent>,
  ): Promise<Agent> {
    const shown = await this.show({ agent, actor });
    const labelled = await this.bus.call(LabelAgent, { name: shown.name, labels, actor });
    await this.bus.call(SettleAgent, { did: shown.did, actor }).catch((cause: unknown) => {
      const message =
        'The labels are recorded, but the policy service has not confirmed that they are enforced. Give the command again.';
      throw new HandfastError('not_yet_enforced', message, { cause });
    });
    return { ...shown, ...labelled };
  }

  @Serves(ROUTES.showAgent)
  async show(@Input() input: InputOf<typeof ROUTES.showAgent>): Promise<Agent> {
    const { did, agent_id: agentId, status, pruned } = await this.bus.call(GetRegistration, input);
    const { agent } = await this.bus.call(FindHostedAgent, { did });
    if (!agent) throw new HandfastError('agent_not_found', `${did} is not hosted here.`);
    return { ...agent, agentId, status, pruned };
  }

  @Serves(ROUTES.listAgents)
  async list(
    @Input() { health, ...query }: InputOf<typeof ROUTES.listAgents>,
  ): Promise<OutputOf<typeof ROUTES.listAgents>> {
    const page = health
      ? await pageWithHealth(
          this.bus,
          query,
          (agent) => health === 'any' || agent.health?.status === health,
        )
      : await this.bus.call(ListHostedAgents, query);
    // A list needs the registry to know its agents, but not the gate.
    await this.bus.call(CatchUpRegistryAlone, {});
    return { ...page, items: await Promise.all(page.items.map((agent) => this.registered(agent))) };
  }

  private async assertNotRemote(did: string): Promise<void> {
    const viewer = { actor: 'ingress', role: 'admin', tenant: null, agent: null };
    const { agentId } = await this.bus.call(FindVisibleAgent, { agent: did, viewer });
    if (agentId && !(await this.bus.call(FindHostedAgent, { did })).agent) {
      const message = `${did} is registered as a partner's agent, ${agentId}. Choose another name.`;
      throw new HandfastError('agent_exists', message);
    }
  }

  /** Returns once the registry has the agent's card and the gate knows of it. */
  private async published(agent: HostedAgent): Promise<Agent> {
    await this.bus.call(catchUpOf('registry'), {});
    return this.registered(agent);
  }

  private async registered(agent: HostedAgent): Promise<Agent> {
    const {
      agent_id: agentId,
      status,
      pruned,
    } = await this.bus.call(GetRegistration, {
      agent: agent.did,
    });
    return { ...agent, agentId, status, pruned };
  }
}
