import type { Feature } from '../feature.ts';
import { ApiKeysController } from './api-keys.controller.ts';
import { Cookies } from './cookies.ts';
import { Principals } from './principals.ts';
import { SessionsController } from './sessions.controller.ts';
import { SignInController } from './sign-in.controller.ts';

export const access: Feature = {
  admin: [ApiKeysController, SessionsController, SignInController],
  providers: [Cookies, Principals],
};
