import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { KeyRotationController } from './key-rotation.controller.ts';
import { LedgerKeys } from './ledger-keys.ts';
import { Origins } from './origins.ts';
import { Sealer } from './sealer.ts';
import { SealingController } from './sealing.controller.ts';

@Module({
  imports: [RecordsModule],
  controllers: [KeyRotationController, SealingController],
  providers: [LedgerKeys, Origins, Sealer],
  exports: [LedgerKeys, Sealer],
})
export class SealingModule {}
