import { type InputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  AddHolderSignatures,
  type AgentKeys,
  catchUpOf,
  RotateAgentKey,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { References } from '../identities/references.ts';

@Controller()
export class AgentKeysController {
  constructor(
    private readonly find: References,
    private readonly bus: Bus,
  ) {}

  @Serves(ROUTES.rotateAgentKey)
  async rotate(
    @Input() { agent, ...rotation }: InputOf<typeof ROUTES.rotateAgentKey>,
  ): Promise<AgentKeys> {
    const did = await this.find.didOf(agent);
    return this.published(await this.bus.call(RotateAgentKey, { ...rotation, did }));
  }

  @Serves(ROUTES.addHolderSignatures)
  async sign(
    @Input() { agent, ...signatures }: InputOf<typeof ROUTES.addHolderSignatures>,
  ): Promise<AgentKeys> {
    const did = await this.find.didOf(agent);
    return this.published(await this.bus.call(AddHolderSignatures, { ...signatures, did }));
  }

  /** Returns once the registry has the card with its new signatures. */
  private async published(keys: AgentKeys): Promise<AgentKeys> {
    await this.bus.call(catchUpOf('registry'), {});
    return keys;
  }
}
