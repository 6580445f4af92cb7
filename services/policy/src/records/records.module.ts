import { Module } from '@nestjs/common';
import { DecisionRecords } from './decision-records.ts';

@Module({
  providers: [DecisionRecords],
  exports: [DecisionRecords],
})
export class RecordsModule {}
