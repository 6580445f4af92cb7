import { Module } from '@nestjs/common';
import { GridController } from './grid.controller.ts';
import { TeamsController } from './teams.controller.ts';

@Module({ controllers: [GridController, TeamsController] })
export class TeamsModule {}
