import { effectOfTransfer, mayAct, type RegistrationStatus, restrictionOf } from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import {
  catchUpOf,
  CatchUpRegistryAlone,
  ChangeStatus,
  GetRegistration,
  PruneAgent,
  type Registration,
  type RegistryEvent,
  type ReplyOf,
  type RequestOf,
  TransferAgent,
} from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { EventLog, Follower } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { grantDecider } from '../grants/grant.ts';
import type { Tables } from '../migrations.ts';
import { Enforcement } from '../registrations/enforcement.ts';
import { registrationDecider } from '../registrations/registration.ts';
import { Registrations } from '../registrations/registrations.ts';

/** Those that stop an agent, and that an admin can undo. */
const isStop = (status: RegistrationStatus): boolean =>
  !mayAct(status) && status !== 'retired' && status !== 'superseded';

@Controller()
export class LifecycleController {
  constructor(
    private readonly registrations: Registrations,
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<RegistryEvent>,
    private readonly follower: Follower,
    private readonly enforcement: Enforcement,
  ) {}

  @Handles(GetRegistration)
  get({ agent }: RequestOf<typeof GetRegistration>): Promise<Registration> {
    return this.registrations.get(agent);
  }

  @Handles(ChangeStatus)
  async change(request: RequestOf<typeof ChangeStatus>): Promise<Registration> {
    const { agent: reference, status: to, writer, ...details } = request;
    const agent = await this.registrations.get(reference, writer);
    const isControllersMove =
      agent.controller === writer.actor && (to === 'retired' || to === 'superseded');
    if (writer.role === 'responder' && !isStop(to))
      throw new HandfastError('not_permitted', `Only an admin can make an agent ${to}.`);
    if (writer.role !== 'admin' && writer.role !== 'responder' && !isControllersMove)
      throw new HandfastError(
        'not_permitted',
        'A publisher may retire or supersede its own agents. Any other change is for an admin.',
      );
    if (details.successor !== undefined) {
      details.successor = (await this.registrations.get(details.successor, writer)).agent_id;
      if (to !== 'superseded' || details.successor === agent.agent_id)
        throw invalidRequest('A successor is another agent, and is for one that is superseded.');
    }
    details.restrictions &&= details.restrictions.map(restrictionOf);
    const command = { type: 'Move', to, details } as const;
    const { status } = await this.log.execute(agent.agent_id, registrationDecider, command, {
      actor: writer.actor,
    });
    await this.enforcement.confirm({ stops: status !== 'active' });
    return { ...agent, status, pruned: false };
  }

  @Handles(PruneAgent)
  async prune({
    agent: reference,
    pruned,
    actor,
  }: RequestOf<typeof PruneAgent>): Promise<Registration> {
    const agent = await this.registrations.get(reference);
    const command = { type: 'Prune', pruned } as const;
    const { status } = await this.log.execute(agent.agent_id, registrationDecider, command, {
      actor,
    });
    await this.enforcement.confirm({ stops: pruned });
    return { ...agent, status, pruned };
  }

  @Handles(TransferAgent)
  async transfer(request: RequestOf<typeof TransferAgent>): Promise<ReplyOf<typeof TransferAgent>> {
    const { controller, novate, actor } = request;
    const agent = await this.registrations.get(request.agent);
    if (agent.hosted)
      throw invalidRequest(`${agent.name} is hosted here, and its controller is its owner.`);
    const keepsGrants =
      controller === agent.controller ||
      effectOfTransfer('delegations', novate ? ['delegations'] : []) === 'remains_valid';
    const held = this.db
      .selectFrom('grants')
      .select('id')
      .where('agent_id', '=', agent.agent_id)
      .where('status', '!=', 'revoked');
    const revoked = keepsGrants ? [] : (await held.execute()).map(({ id }) => id);
    // The grants end first, so that a failure midway leaves the new controller with none of them.
    for (const id of revoked)
      await this.log.execute(id, grantDecider, { type: 'Move', to: 'revoked' }, { actor });
    await this.log.execute(
      agent.agent_id,
      registrationDecider,
      { type: 'Transfer', controller },
      { actor },
    );
    await this.enforcement.confirm({ stops: true });
    return { ...agent, controller, revoked };
  }

  @Handles(catchUpOf('registry'))
  async catchUp(): Promise<object> {
    await this.catchUpAlone();
    await this.enforcement.confirm();
    return {};
  }

  @Handles(CatchUpRegistryAlone)
  async catchUpAlone(): Promise<object> {
    await this.follower.catchUp();
    this.log.announce();
    return {};
  }
}
