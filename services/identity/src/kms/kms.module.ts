import { SETTINGS } from '@handfast/service';
import { Module } from '@nestjs/common';
import { Kms } from './kms.ts';
import type { VaultSettings } from './settings.ts';
import { VaultTransit } from './vault-transit.ts';
import { VaultWatch } from './vault-watch.ts';

const useFactory = (settings: VaultSettings): Kms => new VaultTransit(settings);

@Module({
  controllers: [VaultWatch],
  providers: [{ provide: Kms, inject: [SETTINGS], useFactory }],
  exports: [Kms],
})
export class KmsModule {}
