import { Projects, RuntimeClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { MasterKeyModule } from '../master-key/master-key.module.ts';
import { LinksController } from './links.controller.ts';
import { OidcController } from './oidc.controller.ts';
import { RolesController } from './roles.controller.ts';
import { SessionsController } from './sessions.controller.ts';
import { sessionsProjection } from './sessions.projection.ts';
import { Sessions } from './sessions.ts';
import { Tickets } from './tickets.ts';

@Module({
  imports: [MasterKeyModule, RuntimeClientModule],
  controllers: [LinksController, OidcController, RolesController, SessionsController],
  providers: [Sessions, Tickets],
})
@Projects(sessionsProjection)
export class SignInModule {}
