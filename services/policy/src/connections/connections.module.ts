import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AdminHolds } from './admin-holds.ts';
import { connectionsProjection } from './connections.projection.ts';
import { Connections } from './connections.ts';

@Module({
  providers: [AdminHolds, Connections],
  exports: [AdminHolds, Connections],
})
@Projects(connectionsProjection)
export class ConnectionsModule {}
