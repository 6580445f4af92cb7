import { Module } from '@nestjs/common';
import { Owners } from './owners.ts';
import { secretControllers } from './secrets.controller.ts';
import { Vault } from './vault.ts';

@Module({
  controllers: [...secretControllers],
  providers: [Owners, Vault],
  exports: [Owners, Vault],
})
export class KeysModule {}
