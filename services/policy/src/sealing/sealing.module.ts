import { Halt } from '@handfast/service';
import { Module } from '@nestjs/common';
import { halt } from './halt.ts';
import { SealingWatch } from './sealing-watch.ts';

@Module({
  providers: [halt, SealingWatch],
  exports: [Halt, SealingWatch],
})
export class SealingModule {}
