import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  type ApiKey,
  CreateApiKey,
  GetRegistration,
  ListApiKeys,
  type Page,
  type PageRequest,
  RevokeApiKey,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';

@Controller()
export class ApiKeysController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.createApiKey)
  async create(
    @Input() { agent, tenant, owner, ...rest }: InputOf<typeof ROUTES.createApiKey>,
  ): Promise<OutputOf<typeof ROUTES.createApiKey>> {
    const did = agent === undefined ? null : (await this.bus.call(GetRegistration, { agent })).did;
    return this.bus.call(CreateApiKey, {
      ...rest,
      tenant: tenant ?? null,
      agent: did,
      owner: owner ?? null,
    });
  }

  @Serves(ROUTES.listApiKeys)
  list(@Input() input: PageRequest): Promise<Page<ApiKey>> {
    return this.bus.call(ListApiKeys, input);
  }

  @Serves(ROUTES.revokeApiKey)
  revoke(@Input() input: InputOf<typeof ROUTES.revokeApiKey>): Promise<ApiKey> {
    return this.bus.call(RevokeApiKey, input);
  }
}
