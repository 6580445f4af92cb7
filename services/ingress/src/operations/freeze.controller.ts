import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  FreezeOwner,
  FreezePartner,
  ListFrozenOwners,
  ListFrozenPartners,
} from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { References } from '../identities/references.ts';

type Target = InputOf<typeof ROUTES.freeze>;
type Changed = OutputOf<typeof ROUTES.freeze>;

@Controller()
export class FreezeController {
  constructor(
    private readonly find: References,
    private readonly bus: Bus,
  ) {}

  @Serves(ROUTES.listFreezes)
  async list(): Promise<OutputOf<typeof ROUTES.listFreezes>> {
    const [owners, partners] = await Promise.all([
      this.bus.call(ListFrozenOwners, {}),
      this.bus.call(ListFrozenPartners, {}),
    ]);
    return { owners, partners };
  }

  @Serves(ROUTES.freeze)
  freeze(@Input() target: Target): Promise<Changed> {
    return this.set(target, true);
  }

  @Serves(ROUTES.unfreeze)
  unfreeze(@Input() target: Target): Promise<Changed> {
    return this.set(target, false);
  }

  private async set({ owner, partner, actor }: Target, frozen: boolean): Promise<Changed> {
    if (owner && !partner) {
      const { changed } = await this.bus.call(FreezeOwner, { owner, frozen, actor });
      return { agents: changed, connections: [] };
    }
    if (!partner || owner) throw invalidRequest('Name an owner or a partner, and not both.');
    const did = await this.find.didOf(partner);
    const { changed } = await this.bus.call(FreezePartner, { partner: did, frozen, actor });
    return { agents: [], connections: changed };
  }
}
