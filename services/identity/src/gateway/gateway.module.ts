import { Module } from '@nestjs/common';
import { KeysModule } from '../keys/keys.module.ts';
import { MasterKeyModule } from '../master-key/master-key.module.ts';
import { Addresses } from './addresses.ts';
import { gatewayKeyControllers } from './gateway-keys.controller.ts';
import { GatewayKeys } from './gateway-keys.ts';
import { StartupCheck } from './startup-check.ts';

@Module({
  imports: [KeysModule, MasterKeyModule],
  controllers: [...gatewayKeyControllers],
  providers: [Addresses, GatewayKeys, StartupCheck],
  exports: [Addresses],
})
export class GatewayModule {}
