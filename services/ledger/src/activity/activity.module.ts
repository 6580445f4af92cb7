import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { SealingModule } from '../sealing/sealing.module.ts';
import { ActivityController } from './activity.controller.ts';
import { Groups } from './groups.ts';

@Module({
  imports: [RecordsModule, SealingModule],
  controllers: [ActivityController],
  providers: [Groups],
})
export class ActivityModule {}
