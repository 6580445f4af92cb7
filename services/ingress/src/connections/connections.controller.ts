import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  ChangeConnection,
  type Connection,
  type ConnectionChange,
  DiscloseBearer,
  GetConnection,
  ListConnections,
  type Page,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { didOf } from './references.ts';

type ById = InputOf<typeof ROUTES.showConnection>;

@Controller()
export class ConnectionsController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listConnections)
  async list(
    @Input() { agent, ...query }: InputOf<typeof ROUTES.listConnections>,
  ): Promise<Page<Connection>> {
    return this.bus.call(ListConnections, {
      ...query,
      agent: agent && (await didOf(this.bus, agent)),
      caller: query.caller && (await didOf(this.bus, query.caller)),
    });
  }

  @Serves(ROUTES.showConnection)
  show(@Input() input: ById): Promise<Connection> {
    return this.bus.call(GetConnection, input);
  }

  @Serves(ROUTES.connectionToken)
  token(@Input() input: ById): Promise<OutputOf<typeof ROUTES.connectionToken>> {
    return this.bus.call(DiscloseBearer, input);
  }

  @Serves(ROUTES.suspendConnection)
  suspend(@Input() input: ById): Promise<Connection> {
    return this.change(input, 'suspend');
  }

  @Serves(ROUTES.resumeConnection)
  resume(@Input() input: ById): Promise<Connection> {
    return this.change(input, 'resume');
  }

  @Serves(ROUTES.revokeConnection)
  revoke(@Input() input: ById): Promise<Connection> {
    return this.change(input, 'revoke');
  }

  private change(input: ById, change: ConnectionChange): Promise<Connection> {
    return this.bus.call(ChangeConnection, { ...input, change });
  }
}
