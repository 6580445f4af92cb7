import { CedarEngine } from '@handfast/cedar';
import { Module } from '@nestjs/common';
import { EngineVersion } from './engine-version.ts';

@Module({
  providers: [CedarEngine, EngineVersion],
  exports: [CedarEngine],
})
export class EngineModule {}
