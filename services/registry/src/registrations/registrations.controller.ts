import type { RegistrationStatus } from '@handfast/arpa';
import { Bus, Handles } from '@handfast/bus';
import {
  catchUpOf,
  ChangeRegistration,
  GetRegistration,
  type LifecycleChange,
  type Registration,
  type RegistryEvent,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog, Follower } from '@handfast/event-log';
import { awaitLapseOfAllows } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { registrationDecider } from './registration.ts';
import { Registrations } from './registrations.ts';

const TARGETS: Record<LifecycleChange, RegistrationStatus> = {
  suspend: 'suspended',
  restore: 'active',
  revoke: 'revoked',
  retire: 'retired',
};

@Controller()
export class RegistrationsController {
  constructor(
    private readonly registrations: Registrations,
    private readonly log: EventLog<RegistryEvent>,
    private readonly follower: Follower,
    private readonly bus: Bus,
  ) {}

  @Handles(GetRegistration)
  get({ agent }: RequestOf<typeof GetRegistration>): Promise<Registration> {
    return this.registrations.get(agent);
  }

  @Handles(ChangeRegistration)
  async change({
    agent,
    change,
    actor,
  }: RequestOf<typeof ChangeRegistration>): Promise<Registration> {
    const registration = await this.registrations.get(agent);
    const command = { type: 'Move', to: TARGETS[change] } as const;
    const { status } = await this.log.execute(registration.agent_id, registrationDecider, command, {
      actor,
    });
    await this.enforce();
    if (status !== 'active') await awaitLapseOfAllows();
    return { ...registration, status };
  }

  @Handles(catchUpOf('registry'))
  async catchUp(): Promise<object> {
    await this.follower.catchUp();
    this.log.announce();
    await this.enforce();
    return {};
  }

  /** A change is done only when the gate knows of it. */
  private async enforce(): Promise<void> {
    await this.bus.call(catchUpOf('policy'), {}).catch((cause: unknown) => {
      const message =
        'The change is recorded, but the policy service has not confirmed that it is enforced. ' +
        'Give the command again.';
      throw new HandfastError('not_yet_enforced', message, { cause });
    });
  }
}
