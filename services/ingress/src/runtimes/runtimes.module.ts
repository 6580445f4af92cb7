import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { RuntimesController } from './runtimes.controller.ts';

@Module({ imports: [AccessModule], controllers: [RuntimesController] })
export class RuntimesModule {}
