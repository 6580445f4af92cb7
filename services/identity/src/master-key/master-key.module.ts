import { Module } from '@nestjs/common';
import { KmsModule } from '../kms/kms.module.ts';
import { Keychain } from './keychain.ts';
import { MasterKeys } from './master-keys.ts';
import { RewrapController } from './rewrap.controller.ts';

@Module({
  imports: [KmsModule],
  controllers: [RewrapController],
  providers: [Keychain, MasterKeys],
  exports: [Keychain, MasterKeys],
})
export class MasterKeyModule {}
