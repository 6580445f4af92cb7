import { Module } from '@nestjs/common';
import { SealingModule } from '../sealing/sealing.module.ts';
import { ArchivesController } from './archives.controller.ts';

@Module({ imports: [SealingModule], controllers: [ArchivesController] })
export class ArchivesModule {}
