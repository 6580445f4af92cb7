import { Bus } from '@handfast/bus';
import { Background, Halt, LOGGER, type Logger } from '@handfast/service';
import type { Provider } from '@nestjs/common';

export const halt: Provider = {
  provide: Halt,
  inject: [Bus, LOGGER, Background],
  useFactory: (bus: Bus, logger: Logger, background: Background) =>
    new Halt('policy', bus, logger, background),
};
