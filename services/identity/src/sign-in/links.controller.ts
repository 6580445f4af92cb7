import { Handles } from '@handfast/bus';
import {
  CreateSignInLink,
  type OpenedSession,
  RedeemSignInLink,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { assertFitsRole } from '../api-keys/api-key.ts';
import { linkRefused } from './session.ts';
import { newSessionId, Sessions } from './sessions.ts';
import { Tickets } from './tickets.ts';

@Controller()
export class LinksController {
  constructor(
    private readonly tickets: Tickets,
    private readonly sessions: Sessions,
  ) {}

  @Handles(CreateSignInLink)
  async create({
    role,
    owner,
    actor,
  }: RequestOf<typeof CreateSignInLink>): Promise<ReplyOf<typeof CreateSignInLink>> {
    assertFitsRole({ role, owner: owner ?? null, agent: null });
    const owners = owner ? [owner] : [];
    return this.tickets.issue('link', {
      id: newSessionId(),
      roles: [role],
      owners,
      linkedBy: actor,
    });
  }

  @Handles(RedeemSignInLink)
  async redeem({ code }: RequestOf<typeof RedeemSignInLink>): Promise<OpenedSession> {
    const link = await this.tickets.read('link', code);
    if (!link) throw linkRefused();
    const name = [...link.roles, ...link.owners].join(' ');
    return this.sessions.start({ actor: `link:${link.id}`, name }, link);
  }
}
