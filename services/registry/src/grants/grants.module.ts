import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { RegistrationsModule } from '../registrations/registrations.module.ts';
import { GrantStates } from './grant-states.ts';
import { GrantsController } from './grants.controller.ts';
import { grantsProjection } from './grants.projection.ts';
import { RecognitionsController } from './recognitions.controller.ts';
import { StandingController } from './standing.controller.ts';

@Module({
  imports: [RegistrationsModule],
  controllers: [GrantsController, RecognitionsController, StandingController],
  providers: [GrantStates],
})
@Projects(grantsProjection)
export class GrantsModule {}
