import type { Projection } from '@handfast/event-log';
import type { Provider, Type } from '@nestjs/common';

export interface Feature {
  projections?: Projection[];
  controllers: Type[];
  providers: Provider[];
}
