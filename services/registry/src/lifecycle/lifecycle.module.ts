import { Module } from '@nestjs/common';
import { PublicationsModule } from '../publications/publications.module.ts';
import { RegistrationsModule } from '../registrations/registrations.module.ts';
import { FreezeController } from './freeze.controller.ts';
import { LifecycleController } from './lifecycle.controller.ts';

@Module({
  imports: [PublicationsModule, RegistrationsModule],
  controllers: [FreezeController, LifecycleController],
})
export class LifecycleModule {}
