import { createParamDecorator } from '@nestjs/common';
import type { AdmittedRequest } from './routing.ts';

/** The whole principal of an admin request, for a route whose answer depends on who asks. */
export const Asker = createParamDecorator(
  (_: unknown, context) => context.switchToHttp().getRequest<AdmittedRequest>().principal,
);
