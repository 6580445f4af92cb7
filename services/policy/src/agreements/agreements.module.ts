import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module.ts';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { EngineModule } from '../engine/engine.module.ts';
import { ScopesModule } from '../scopes/scopes.module.ts';
import { StandingsModule } from '../standings/standings.module.ts';
import { AgreementsController } from './agreements.controller.ts';
import { agreementsProjection } from './agreements.projection.ts';
import { CanCallController } from './can-call.controller.ts';
import { Drafts } from './drafts.ts';
import { Pairs } from './pairs.ts';
import { ReinstateController } from './reinstate.controller.ts';

@Module({
  imports: [AuthorityModule, ConnectionsModule, EngineModule, ScopesModule, StandingsModule],
  controllers: [AgreementsController, CanCallController, ReinstateController],
  providers: [Drafts, Pairs],
  exports: [Pairs],
})
@Projects(agreementsProjection)
export class AgreementsModule {}
