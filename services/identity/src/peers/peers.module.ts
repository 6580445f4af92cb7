import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { KeysModule } from '../keys/keys.module.ts';
import { ResolutionModule } from '../resolution/resolution.module.ts';
import { SigningModule } from '../signing/signing.module.ts';
import { PeerCardsController } from './peer-cards.controller.ts';

@Module({
  imports: [KeysModule, RemoteClientModule, ResolutionModule, SigningModule],
  controllers: [PeerCardsController],
})
export class PeersModule {}
