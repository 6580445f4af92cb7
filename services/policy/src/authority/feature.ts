import { followerOf, Proofs } from '@handfast/service';
import { type Feature } from '../feature.ts';
import { AssertedFacts } from './asserted-facts.ts';
import { EvaluationsController } from './evaluations.controller.ts';
import { ReceiptsController } from './receipts.controller.ts';
import { RegistrationsController } from './registrations.controller.ts';
import { Registrations } from './registrations.ts';

export const authority: Feature = {
  controllers: [EvaluationsController, ReceiptsController, RegistrationsController],
  providers: [AssertedFacts, Proofs, ...followerOf(Registrations)],
};
