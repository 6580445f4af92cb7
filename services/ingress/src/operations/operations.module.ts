import { Module } from '@nestjs/common';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { FreezeController } from './freeze.controller.ts';
import { OperationsController } from './operations.controller.ts';
import { StatusController } from './status.controller.ts';
import { TapsController } from './taps.controller.ts';

@Module({
  imports: [IdentitiesModule],
  controllers: [FreezeController, OperationsController, StatusController, TapsController],
})
export class OperationsModule {}
