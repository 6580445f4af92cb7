import { Module } from '@nestjs/common';
import { KmsModule } from '../kms/kms.module.ts';
import { MasterKeyModule } from '../master-key/master-key.module.ts';
import { KeyStore } from './key-store.ts';
import { Owners } from './owners.ts';
import { secretControllers } from './secrets.controller.ts';
import { Secrets } from './secrets.ts';

@Module({
  imports: [KmsModule, MasterKeyModule],
  controllers: [...secretControllers],
  providers: [KeyStore, Owners, Secrets],
  exports: [KeyStore, Owners, Secrets],
})
export class KeysModule {}
