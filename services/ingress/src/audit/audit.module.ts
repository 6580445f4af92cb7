import { Module } from '@nestjs/common';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { ArchivesController } from './archives.controller.ts';
import { ErasureController } from './erasure.controller.ts';
import { ExportsController } from './exports.controller.ts';
import { RebuildController } from './rebuild.controller.ts';
import { RecordsController } from './records.controller.ts';

@Module({
  imports: [IdentitiesModule],
  controllers: [
    ArchivesController,
    ErasureController,
    ExportsController,
    RebuildController,
    RecordsController,
  ],
})
export class AuditModule {}
