import { type InputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { Controller, Req } from '@nestjs/common';
import { type AdmittedRequest, Input, Serves } from '../admin/routing.ts';
import { evaluateFor } from './evaluate.ts';

@Controller()
export class AuthorityController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.evaluateAuthority)
  evaluate(
    @Input() { actor: _, ...sent }: InputOf<typeof ROUTES.evaluateAuthority>,
    @Req() { principal }: AdmittedRequest,
  ): Promise<object> {
    return evaluateFor(this.bus, principal, sent);
  }
}
