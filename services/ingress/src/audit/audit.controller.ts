import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { ExplainDecision, GetConnection, ListRecords } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';

@Controller()
export class AuditController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listRecords)
  async list(
    @Input() input: InputOf<typeof ROUTES.listRecords>,
  ): Promise<OutputOf<typeof ROUTES.listRecords>> {
    // A mistyped id must not read as a connection on which nothing happened.
    if (input.connection !== undefined)
      await this.bus.call(GetConnection, { connectionId: input.connection });
    return this.bus.call(ListRecords, input);
  }

  @Serves(ROUTES.explainDecision)
  explain(
    @Input() input: InputOf<typeof ROUTES.explainDecision>,
  ): Promise<OutputOf<typeof ROUTES.explainDecision>> {
    return this.bus.call(ExplainDecision, input);
  }
}
