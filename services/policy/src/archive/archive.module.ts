import { Module } from '@nestjs/common';
import { EvidenceModule } from '../evidence/evidence.module.ts';
import { ArchiveController } from './archive.controller.ts';

@Module({ imports: [EvidenceModule], controllers: [ArchiveController] })
export class ArchiveModule {}
