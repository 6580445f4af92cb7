import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AdminHolds } from './admin-holds.ts';
import { connectionsProjection } from './connections.projection.ts';
import { Connections } from './connections.ts';
import { freezesProjection } from './freezes.ts';
import { HostedPairs } from './hosted-pairs.ts';
import { Lines } from './lines.ts';

@Module({
  providers: [AdminHolds, Connections, HostedPairs, Lines],
  exports: [AdminHolds, Connections, HostedPairs, Lines],
})
@Projects(connectionsProjection, freezesProjection)
export class ConnectionsModule {}
