import { type InputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  ChangeStatus,
  ListObservations,
  ListPublications,
  ListRegistryEvents,
  PublishCard,
  ResolveAgent,
  SearchPublications,
  TransferAgent,
  WithdrawPublication,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import type { Principal } from '../access/principals.ts';
import { Asker } from '../admin/asker.ts';
import { Input, Serves } from '../admin/routing.ts';

type In<Name extends keyof typeof ROUTES> = InputOf<(typeof ROUTES)[Name]>;

@Controller()
export class RegistryAdminController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.publishCard)
  publish(@Input() input: In<'publishCard'>, @Asker() writer: Principal): Promise<object> {
    return this.bus.call(PublishCard, { ...input, writer });
  }

  @Serves(ROUTES.withdrawPublication)
  withdraw(@Input() input: In<'withdrawPublication'>, @Asker() writer: Principal): Promise<object> {
    return this.bus.call(WithdrawPublication, { ...input, writer });
  }

  @Serves(ROUTES.listPublications)
  list(@Input() input: In<'listPublications'>, @Asker() viewer: Principal): Promise<object> {
    return this.bus.call(ListPublications, { ...input, viewer });
  }

  @Serves(ROUTES.searchPublications)
  search(@Input() input: In<'searchPublications'>, @Asker() viewer: Principal): Promise<object> {
    return this.bus.call(SearchPublications, { ...input, viewer });
  }

  @Serves(ROUTES.resolveAgent)
  resolve(@Input() input: In<'resolveAgent'>, @Asker() viewer: Principal): Promise<object> {
    return this.bus.call(ResolveAgent, { ...input, viewer });
  }

  @Serves(ROUTES.listObservations)
  history(@Input() input: In<'listObservations'>, @Asker() viewer: Principal): Promise<object> {
    return this.bus.call(ListObservations, { ...input, viewer });
  }

  @Serves(ROUTES.listRegistryEvents)
  events(@Input() input: In<'listRegistryEvents'>, @Asker() viewer: Principal): Promise<object> {
    return this.bus.call(ListRegistryEvents, { ...input, viewer });
  }

  @Serves(ROUTES.setAgentStatus)
  move(@Input() input: In<'setAgentStatus'>, @Asker() writer: Principal): Promise<object> {
    return this.bus.call(ChangeStatus, { ...input, writer });
  }

  @Serves(ROUTES.suspendAgent)
  suspend(@Input() input: In<'suspendAgent'>, @Asker() writer: Principal): Promise<object> {
    return this.move({ ...input, status: 'suspended' }, writer);
  }

  @Serves(ROUTES.restoreAgent)
  restore(@Input() input: In<'restoreAgent'>, @Asker() writer: Principal): Promise<object> {
    return this.move({ ...input, status: 'active' }, writer);
  }

  @Serves(ROUTES.revokeAgent)
  revoke(@Input() input: In<'revokeAgent'>, @Asker() writer: Principal): Promise<object> {
    return this.move({ ...input, status: 'revoked' }, writer);
  }

  @Serves(ROUTES.retireAgent)
  retire(@Input() input: In<'retireAgent'>, @Asker() writer: Principal): Promise<object> {
    return this.move({ ...input, status: 'retired' }, writer);
  }

  @Serves(ROUTES.transferAgent)
  transfer(@Input() input: In<'transferAgent'>): Promise<object> {
    return this.bus.call(TransferAgent, input);
  }
}
