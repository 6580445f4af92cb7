import type { Provider, Type } from '@nestjs/common';
import { Notifier } from './notifier.ts';
import { PushQueue } from './push-queue.ts';
import { PushSecrets } from './push-secrets.ts';
import { PushController } from './push.controller.ts';
import { Pusher } from './pusher.ts';

export const push: { controllers: Type[]; providers: Provider[] } = {
  controllers: [PushController],
  providers: [Notifier, Pusher, PushQueue, PushSecrets],
};
