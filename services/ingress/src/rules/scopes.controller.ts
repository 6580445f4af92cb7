import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  GetScope,
  ImportScopes,
  type ListedScope,
  ListScopes,
  type Page,
  RemoveScope,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';

type ById = InputOf<typeof ROUTES.showScope>;

@Controller()
export class ScopesController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listScopes)
  list(@Input() input: InputOf<typeof ROUTES.listScopes>): Promise<Page<ListedScope>> {
    return this.bus.call(ListScopes, input);
  }

  @Serves(ROUTES.showScope)
  show(@Input() input: ById): Promise<ListedScope> {
    return this.bus.call(GetScope, input);
  }

  @Serves(ROUTES.importScopes)
  import(
    @Input() input: InputOf<typeof ROUTES.importScopes>,
  ): Promise<OutputOf<typeof ROUTES.importScopes>> {
    return this.bus.call(ImportScopes, input);
  }

  @Serves(ROUTES.removeScope)
  remove(@Input() input: ById): Promise<OutputOf<typeof ROUTES.removeScope>> {
    return this.bus.call(RemoveScope, input);
  }
}
