import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  ChangeRegistration,
  type LifecycleChange,
  ListPublications,
  type Registration,
  ResolveAgent,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';

type ByAgent = InputOf<typeof ROUTES.resolveAgent>;

@Controller()
export class RegistryAdminController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listPublications)
  list(
    @Input() input: InputOf<typeof ROUTES.listPublications>,
  ): Promise<OutputOf<typeof ROUTES.listPublications>> {
    return this.bus.call(ListPublications, input);
  }

  @Serves(ROUTES.resolveAgent)
  resolve(@Input() input: ByAgent): Promise<OutputOf<typeof ROUTES.resolveAgent>> {
    return this.bus.call(ResolveAgent, input);
  }

  @Serves(ROUTES.suspendAgent)
  suspend(@Input() input: ByAgent): Promise<Registration> {
    return this.change(input, 'suspend');
  }

  @Serves(ROUTES.restoreAgent)
  restore(@Input() input: ByAgent): Promise<Registration> {
    return this.change(input, 'restore');
  }

  @Serves(ROUTES.revokeAgent)
  revoke(@Input() input: ByAgent): Promise<Registration> {
    return this.change(input, 'revoke');
  }

  @Serves(ROUTES.retireAgent)
  retire(@Input() input: ByAgent): Promise<Registration> {
    return this.change(input, 'retire');
  }

  private change(input: ByAgent, change: LifecycleChange): Promise<Registration> {
    return this.bus.call(ChangeRegistration, { ...input, change });
  }
}
