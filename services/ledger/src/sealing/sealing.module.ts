import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { Origins } from './origins.ts';
import { Sealer } from './sealer.ts';
import { SealingController } from './sealing.controller.ts';

@Module({
  imports: [RecordsModule],
  controllers: [SealingController],
  providers: [Origins, Sealer],
  exports: [Sealer],
})
export class SealingModule {}
