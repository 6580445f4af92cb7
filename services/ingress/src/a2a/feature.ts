import type { Feature } from '../feature.ts';
import { A2aController } from './a2a.controller.ts';
import { Calls } from './calls.ts';
import { Parties } from './parties.ts';
import { PassedHeaders } from './passed-headers.ts';
import { RequiredExtensions } from './required-extensions.ts';
import { Streams } from './streams/streams.ts';

export const a2a: Feature = {
  public: [A2aController],
  providers: [Calls, Parties, PassedHeaders, RequiredExtensions, Streams],
};
