import type { Feature } from '../feature.ts';
import { DidcommController } from './didcomm.controller.ts';
import { Senders } from './senders.ts';

export const didcomm: Feature = {
  public: [DidcommController],
  providers: [Senders],
};
