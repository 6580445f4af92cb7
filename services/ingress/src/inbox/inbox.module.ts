import { Module } from '@nestjs/common';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { InboxController } from './inbox.controller.ts';

@Module({ imports: [IdentitiesModule], controllers: [InboxController] })
export class InboxModule {}
