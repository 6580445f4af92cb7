import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.ts';
import { scopesProjection } from './imports.ts';
import { ScopesController } from './scopes.controller.ts';
import { Scopes } from './scopes.ts';

@Module({
  imports: [EngineModule],
  controllers: [ScopesController],
  providers: [Scopes],
  exports: [Scopes],
})
@Projects(scopesProjection)
export class ScopesModule {}
