import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { KeyRotationController } from './key-rotation.controller.ts';
import { LedgerKeys } from './ledger-keys.ts';
import { Origins } from './origins.ts';
import { Recall } from './recall.ts';
import { Sealer } from './sealer.ts';
import { SealingController } from './sealing.controller.ts';

@Module({
  imports: [RecordsModule, RemoteClientModule],
  controllers: [KeyRotationController, SealingController],
  providers: [LedgerKeys, Origins, Recall, Sealer],
  exports: [LedgerKeys, Recall, Sealer],
})
export class SealingModule {}
