import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { SealingModule } from '../sealing/sealing.module.ts';
import { ExportsController } from './exports.controller.ts';

@Module({
  imports: [RecordsModule, SealingModule],
  controllers: [ExportsController],
})
export class ExportsModule {}
