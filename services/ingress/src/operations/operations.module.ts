import { Module } from '@nestjs/common';
import { OperationsController } from './operations.controller.ts';
import { StatusController } from './status.controller.ts';
import { TapsController } from './taps.controller.ts';

@Module({ controllers: [OperationsController, StatusController, TapsController] })
export class OperationsModule {}
