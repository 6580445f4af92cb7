import type { Feature } from '../feature.ts';
import { Cookies } from './cookies.ts';
import { Principals } from './principals.ts';
import { SessionsController } from './sessions.controller.ts';
import { SignInController } from './sign-in.controller.ts';

export const access: Feature = {
  admin: [SessionsController, SignInController],
  providers: [Cookies, Principals],
};
