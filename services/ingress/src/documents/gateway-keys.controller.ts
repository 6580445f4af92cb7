import { Bus } from '@handfast/bus';
import { ListGatewayKeys } from '@handfast/contracts';
import { Controller, Get, Header } from '@nestjs/common';

@Controller()
export class GatewayKeysController {
  constructor(private readonly bus: Bus) {}

  /** The keys with which the gateway signs in its own name. Each `kid` starts with its purpose. */
  @Get('jwks.json')
  @Header('cache-control', 'public, max-age=300')
  async keys(): Promise<object> {
    return { keys: await this.bus.call(ListGatewayKeys, {}) };
  }
}
