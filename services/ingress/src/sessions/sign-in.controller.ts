import { parseJson } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import {
  BeginSignIn,
  FinishSignIn,
  GetSignInMethods,
  type OpenedSession,
  RedeemSignInLink,
} from '@handfast/contracts';
import { hasCode, messageOf } from '@handfast/errors';
import { adminUrlOf, Halt, LOGGER, type Logger, SETTINGS } from '@handfast/service';
import { Body, Controller, Get, Inject, Post, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Cookies } from '../access/cookies.ts';
import { assertOwnPage } from '../access/csrf.ts';
import { Open } from '../admin/role-guard.ts';
import { parseInput } from '../http/input.ts';
import type { Settings } from '../settings.ts';

type SignInFailure =
  /** None of the person's groups is in `HANDFAST_OIDC_ROLES`. */
  | 'no_role'
  /** Anything else, such as a refusal or an outage at the provider. */
  | 'sign_in_failed';

/** Only a page of the console, and short enough for the cookie that carries it. */
const RETURN_PATH = /^\/console\/[!-~]{0,1500}$/;

/** The ways in which a browser gets a session's cookie. */
@Controller('auth')
@Open()
export class SignInController {
  private readonly redirectUri: string;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly cookies: Cookies,
    private readonly halt: Halt,
    private readonly bus: Bus,
  ) {
    this.redirectUri = `${adminUrlOf(settings)}/auth/callback`;
  }

  @Get('methods')
  methods(): Promise<object> {
    return this.bus.call(GetSignInMethods, {});
  }

  @Post('link')
  async redeem(
    @Body() body: Buffer = Buffer.alloc(0),
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    assertOwnPage(request);
    await this.halt.assertLifted();
    const link = parseInput(RedeemSignInLink.request, parseJson(body));
    this.keep(reply, await this.bus.call(RedeemSignInLink, link));
    void reply.status(200).send({});
  }

  @Get('login')
  begin(
    @Query('return_to') wanted: unknown,
    @Query('account') account: unknown,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.redirect(reply, async () => {
      const returnTo =
        typeof wanted === 'string' && RETURN_PATH.test(wanted) ? wanted : '/console/';
      const { redirectUri } = this;
      const { url, attempt } = await this.bus.call(BeginSignIn, {
        redirectUri,
        returnTo,
        asAnother: account === 'another',
      });
      this.cookies.set(reply, 'attempt', attempt);
      return url;
    });
  }

  @Get('callback')
  finish(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.redirect(reply, async () => {
      this.cookies.clear(reply, 'attempt');
      const { returnTo, ...session } = await this.bus.call(FinishSignIn, {
        callbackUrl: this.redirectUri + new URL(request.url, this.redirectUri).search,
        attempt: this.cookies.read(request, 'attempt') ?? '',
      });
      this.keep(reply, session);
      return returnTo;
    });
  }

  private keep(reply: FastifyReply, { token, expiresAt }: OpenedSession): void {
    this.cookies.set(reply, 'session', token, new Date(expiresAt));
  }

  /** A person is shown a page when it fails. The cause is for the operator. */
  private async redirect(reply: FastifyReply, step: () => Promise<string>): Promise<void> {
    const location = await step().catch((error: unknown) => {
      this.logger.warn({ problem: messageOf(error) }, 'A sign-in failed.');
      const code: SignInFailure = hasCode(error, 'not_permitted') ? 'no_role' : 'sign_in_failed';
      return `/console/sign-in?error=${code}`;
    });
    void reply.header('cache-control', 'no-store').redirect(location, 303);
  }
}
