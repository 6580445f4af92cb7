import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  GetGuardrail,
  type GuardrailVersion,
  ListGuardrails,
  type Page,
  RemoveGuardrail,
  SetGuardrail,
  ValidatePolicy,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { withDid } from './with-did.ts';

@Controller()
export class GuardrailsController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listGuardrails)
  async list(
    @Input() input: InputOf<typeof ROUTES.listGuardrails>,
  ): Promise<Page<GuardrailVersion>> {
    return this.bus.call(ListGuardrails, await withDid(this.bus, input));
  }

  @Serves(ROUTES.listGuardrailVersions)
  versions(
    @Input() input: InputOf<typeof ROUTES.listGuardrailVersions>,
  ): Promise<Page<GuardrailVersion>> {
    return this.bus.call(ListGuardrails, input);
  }

  @Serves(ROUTES.showGuardrail)
  show(@Input() input: InputOf<typeof ROUTES.showGuardrail>): Promise<GuardrailVersion> {
    return this.bus.call(GetGuardrail, input);
  }

  @Serves(ROUTES.setGuardrail)
  async set(
    @Input() input: InputOf<typeof ROUTES.setGuardrail>,
  ): Promise<OutputOf<typeof ROUTES.setGuardrail>> {
    return this.bus.call(SetGuardrail, await withDid(this.bus, input));
  }

  @Serves(ROUTES.removeGuardrail)
  remove(@Input() input: InputOf<typeof ROUTES.removeGuardrail>): Promise<GuardrailVersion> {
    return this.bus.call(RemoveGuardrail, input);
  }

  @Serves(ROUTES.validatePolicy)
  validate(
    @Input() input: InputOf<typeof ROUTES.validatePolicy>,
  ): Promise<OutputOf<typeof ROUTES.validatePolicy>> {
    return this.bus.call(ValidatePolicy, input);
  }
}
