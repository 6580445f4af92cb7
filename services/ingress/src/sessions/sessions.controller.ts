import { type InputOf, type OutputOf, roleFor, type Route, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { CreateSignInLink, EndSession } from '@handfast/contracts';
import { adminUrlOf, SETTINGS } from '@handfast/service';
import { Controller, Inject, Req, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Cookies } from '../access/cookies.ts';
import { Holdings } from '../access/holdings.ts';
import { type AdmittedRequest, Input, Serves } from '../admin/routing.ts';
import type { Settings } from '../settings.ts';

@Controller()
export class SessionsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly cookies: Cookies,
    private readonly bus: Bus,
  ) {}

  @Serves(ROUTES.getSession)
  async show(@Req() { visitor }: AdmittedRequest): Promise<OutputOf<typeof ROUTES.getSession>> {
    const { actor, name, roles, owners, session } = visitor;
    const operations = Object.entries<Route>(ROUTES)
      .filter(([, route]) => roleFor(route, roles))
      .map(([operation]) => operation);
    const { dids: agents } = await Holdings.of(this.bus, owners);
    const csrfToken = session?.csrfToken ?? null;
    return { actor, name, roles, owners, agents, csrfToken, operations };
  }

  @Serves(ROUTES.endSession)
  async end(
    @Req() { visitor: { session, actor } }: AdmittedRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    if (!session) return {};
    await this.bus.call(EndSession, { id: session.id, actor });
    this.cookies.clear(reply, 'session');
    return {};
  }

  /** The code goes in the fragment, which browsers keep out of requests and so out of logs. */
  @Serves(ROUTES.createSignInLink)
  async link(
    @Input() input: InputOf<typeof ROUTES.createSignInLink>,
  ): Promise<OutputOf<typeof ROUTES.createSignInLink>> {
    const { code, expiresAt } = await this.bus.call(CreateSignInLink, input);
    return { url: `${adminUrlOf(this.settings)}/console/sign-in#code=${code}`, expiresAt };
  }
}
