import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  AcceptInvitation,
  ChangeConnection,
  type Connection,
  type ConnectionChange,
  DiscloseBearer,
  GetConnection,
  GetRegistration,
  ListConnections,
  type Page,
  type PageRequest,
  ProposeConnection,
  ReviewInvitation,
} from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';

type ById = InputOf<typeof ROUTES.showConnection>;
type Invitation = InputOf<typeof ROUTES.acceptInvitation>;
type WithBearer = OutputOf<typeof ROUTES.connectionToken>;

@Controller()
export class ConnectionsController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.proposeConnection)
  async propose(
    @Input() { agent, peer, ...grant }: InputOf<typeof ROUTES.proposeConnection>,
  ): Promise<OutputOf<typeof ROUTES.proposeConnection>> {
    const subject = await this.didOf(agent);
    const audience = await this.didOf(peer).catch((error: unknown) => {
      if (hasCode(error, 'agent_not_found') && peer.startsWith('did:')) return peer;
      throw error;
    });
    return this.bus.call(ProposeConnection, { ...grant, subject, audience });
  }

  @Serves(ROUTES.reviewInvitation)
  review(@Input() input: Invitation): Promise<Connection> {
    return this.bus.call(ReviewInvitation, input);
  }

  @Serves(ROUTES.acceptInvitation)
  accept(@Input() input: Invitation): Promise<WithBearer> {
    return this.bus.call(AcceptInvitation, input);
  }

  @Serves(ROUTES.listConnections)
  list(@Input() input: PageRequest): Promise<Page<Connection>> {
    return this.bus.call(ListConnections, input);
  }

  @Serves(ROUTES.showConnection)
  show(@Input() input: ById): Promise<Connection> {
    return this.bus.call(GetConnection, input);
  }

  @Serves(ROUTES.connectionToken)
  token(@Input() input: ById): Promise<WithBearer> {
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

  private async didOf(agent: string): Promise<string> {
    return (await this.bus.call(GetRegistration, { agent })).did;
  }
}
