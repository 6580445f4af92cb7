import { type InputOf, type OutputOf, roleFor, type Route, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { CreateSignInLink, EndSession, type Role } from '@handfast/contracts';
import { adminUrlOf, SETTINGS } from '@handfast/service';
import { Controller, Inject, Req, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Cookies } from '../access/cookies.ts';
import { Holdings } from '../access/holdings.ts';
import { permissionsOf } from '../access/permissions.ts';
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
    const routes = Object.entries<Route>(ROUTES);
    const usedAs = (fits: (role?: Role) => boolean): string[] =>
      routes.filter(([, route]) => fits(roleFor(route, roles))).map(([name]) => name);
    const [operations, ownOnly] = [usedAs(Boolean), usedAs((role) => role === 'owner')];
    const { dids: agents } = await Holdings.of(this.bus, owners);
    const { id: sessionId = null, csrfToken = null } = session ?? {};
    return { actor, name, roles, owners, agents, sessionId, csrfToken, operations, ownOnly };
  }

  @Serves(ROUTES.checkPermissions)
  async check(
    @Req() { visitor }: AdmittedRequest,
    @Input() { questions }: InputOf<typeof ROUTES.checkPermissions>,
  ): Promise<OutputOf<typeof ROUTES.checkPermissions>> {
    return { answers: await permissionsOf(this.bus, visitor, questions) };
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
