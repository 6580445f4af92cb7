import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { connectionsProjection } from './connections.projection.ts';
import { Connections } from './connections.ts';

@Module({
  providers: [Connections],
  exports: [Connections],
})
@Projects(connectionsProjection)
export class ConnectionsModule {}
