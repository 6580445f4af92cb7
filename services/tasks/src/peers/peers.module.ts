import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { DidcommModule } from '../didcomm/didcomm.module.ts';
import { RuntimesModule } from '../runtimes/runtimes.module.ts';
import { PeerDrivers } from './peer-drivers.ts';

@Module({
  imports: [DidcommModule, RemoteClientModule, RuntimesModule],
  providers: [PeerDrivers],
  exports: [PeerDrivers],
})
export class PeersModule {}
