import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { SessionsController } from './sessions.controller.ts';
import { SignInController } from './sign-in.controller.ts';

@Module({ imports: [AccessModule], controllers: [SessionsController, SignInController] })
export class SessionsModule {}
