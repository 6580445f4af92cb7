import { Module } from '@nestjs/common';
import { KeyStore } from './key-store.ts';
import { Owners } from './owners.ts';
import { secretControllers } from './secrets.controller.ts';
import { Secrets } from './secrets.ts';

@Module({
  controllers: [...secretControllers],
  providers: [KeyStore, Owners, Secrets],
  exports: [KeyStore, Owners, Secrets],
})
export class KeysModule {}
