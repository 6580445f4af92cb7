import { Module } from '@nestjs/common';
import { Possession } from './possession.ts';

@Module({
  providers: [Possession],
  exports: [Possession],
})
export class PossessionModule {}
