import { Projects, RemoteClientModule, RuntimeClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AlertsModule } from '../alerts/alerts.module.ts';
import { ChannelsController } from './channels.controller.ts';
import {
  channelChangesProjection,
  channelOutboxProjection,
  channelsProjection,
} from './channels.projection.ts';
import { Sender } from './sender.ts';

@Module({
  imports: [AlertsModule, RemoteClientModule, RuntimeClientModule],
  controllers: [ChannelsController],
  providers: [Sender],
})
@Projects(channelChangesProjection, channelsProjection, channelOutboxProjection)
export class ChannelsModule {}
