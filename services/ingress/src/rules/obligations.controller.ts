import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  type AllowedCall,
  AnswerApproval,
  type Approval,
  type CallQuery,
  GetApproval,
  GetConnection,
  GetUsage,
  ListApprovals,
  ListNotifications,
  type Page,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { withDid } from './with-did.ts';

type ById = InputOf<typeof ROUTES.showApproval>;

@Controller()
export class ObligationsController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listApprovals)
  async approvals(@Input() input: InputOf<typeof ROUTES.listApprovals>): Promise<Page<Approval>> {
    return this.bus.call(ListApprovals, await this.resolved(input));
  }

  @Serves(ROUTES.showApproval)
  show(@Input() input: ById): Promise<OutputOf<typeof ROUTES.showApproval>> {
    return this.bus.call(GetApproval, input);
  }

  @Serves(ROUTES.approveCall)
  approve(@Input() input: ById): Promise<Approval> {
    return this.bus.call(AnswerApproval, { ...input, outcome: 'approved' });
  }

  @Serves(ROUTES.refuseCall)
  refuse(@Input() input: ById): Promise<Approval> {
    return this.bus.call(AnswerApproval, { ...input, outcome: 'refused' });
  }

  @Serves(ROUTES.listNotifications)
  async notifications(@Input() input: CallQuery): Promise<Page<AllowedCall>> {
    return this.bus.call(ListNotifications, await this.resolved(input));
  }

  @Serves(ROUTES.connectionUsage)
  usage(
    @Input() input: InputOf<typeof ROUTES.connectionUsage>,
  ): Promise<OutputOf<typeof ROUTES.connectionUsage>> {
    return this.bus.call(GetUsage, input);
  }

  /** A mistyped filter must not read as an empty list. */
  private async resolved<Query extends CallQuery>(query: Query): Promise<Query> {
    if (query.connection) await this.bus.call(GetConnection, { connectionId: query.connection });
    return withDid(this.bus, query);
  }
}
