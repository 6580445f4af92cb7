import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { RemoteDocuments } from './remote-documents.ts';

@Module({
  imports: [RemoteClientModule],
  providers: [RemoteDocuments],
  exports: [RemoteDocuments],
})
export class ResolutionModule {}
