import type { Provider, Type } from '@nestjs/common';
import { DidcommController } from '../didcomm/didcomm.controller.ts';
import { Envelopes } from '../didcomm/envelopes.ts';
import { OwedResponses } from '../didcomm/owed-responses.ts';
import { PeerDrivers } from './peer-drivers.ts';

export const peers: { controllers: Type[]; providers: Provider[] } = {
  controllers: [DidcommController],
  providers: [Envelopes, OwedResponses, PeerDrivers],
};
