import { Follower } from '@handfast/event-log';
import { followerOf, Proofs } from '@handfast/service';
import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { AssertedFacts } from './asserted-facts.ts';
import { EvaluationsController } from './evaluations.controller.ts';
import { ReceiptsController } from './receipts.controller.ts';
import { RegistrationsController } from './registrations.controller.ts';
import { Registrations } from './registrations.ts';

@Module({
  imports: [RecordsModule],
  controllers: [EvaluationsController, ReceiptsController, RegistrationsController],
  providers: [AssertedFacts, Proofs, ...followerOf(Registrations)],
  exports: [AssertedFacts, Follower],
})
export class AuthorityModule {}
