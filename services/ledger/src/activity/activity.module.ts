import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { SealingModule } from '../sealing/sealing.module.ts';
import { ActivityController } from './activity.controller.ts';

@Module({
  imports: [RecordsModule, SealingModule],
  controllers: [ActivityController],
})
export class ActivityModule {}
