import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { rewrap } from './rewrap.ts';
import { RotateAll } from './rotate-all.ts';

@Controller()
export class KeysController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.rewrap)
  rewrap(@Input() input: InputOf<typeof ROUTES.rewrap>): Promise<OutputOf<typeof ROUTES.rewrap>> {
    return rewrap(this.bus, input);
  }

  @Serves(ROUTES.rotateAllKeys)
  rotateAll(
    @Input() input: InputOf<typeof ROUTES.rotateAllKeys>,
  ): Promise<OutputOf<typeof ROUTES.rotateAllKeys>> {
    return new RotateAll(this.bus, input).run();
  }
}
