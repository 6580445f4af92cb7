import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { rebuildOf, RecordAction } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';

@Controller()
export class RebuildController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.rebuild)
  async rebuild(
    @Input() { service, check, actor }: InputOf<typeof ROUTES.rebuild>,
  ): Promise<OutputOf<typeof ROUTES.rebuild>> {
    const tables = await this.bus.call(rebuildOf(service), { check });
    const data = { service, tables };
    if (!check) await this.bus.call(RecordAction, { type: 'ProjectionsRebuilt', data, actor });
    return { tables };
  }
}
