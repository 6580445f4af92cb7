import { Module } from '@nestjs/common';
import { Reads } from './reads.ts';

@Module({
  providers: [Reads],
  exports: [Reads],
})
export class ReadsModule {}
