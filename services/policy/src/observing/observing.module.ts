import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { StandingsModule } from '../standings/standings.module.ts';
import { ObservedCases } from './observed-cases.ts';
import { ObservingController } from './observing.controller.ts';
import { observedAgentsProjection, observedCallsProjection } from './observing.projection.ts';
import { SuggestionsController } from './suggestions.controller.ts';

@Module({
  imports: [StandingsModule],
  controllers: [ObservingController, SuggestionsController],
  providers: [ObservedCases],
  exports: [ObservedCases],
})
@Projects(observedAgentsProjection, observedCallsProjection)
export class ObservingModule {}
