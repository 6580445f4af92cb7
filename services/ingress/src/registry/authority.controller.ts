import { type InputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  ChangeGrant,
  ChangeRecognition,
  GetExecutionReceipt,
  GetGrant,
  IssueGrant,
  ListGrants,
  ListRecognitions,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import type { Principal } from '../access/principals.ts';
import { Asker } from '../admin/asker.ts';
import { Input, Serves } from '../admin/routing.ts';
import { evaluateFor } from './evaluate.ts';

type In<Name extends keyof typeof ROUTES> = InputOf<(typeof ROUTES)[Name]>;

@Controller()
export class AuthorityController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.issueGrant)
  issue(@Input() input: In<'issueGrant'>): Promise<object> {
    return this.bus.call(IssueGrant, input);
  }

  @Serves(ROUTES.listGrants)
  list(@Input() input: In<'listGrants'>): Promise<object> {
    return this.bus.call(ListGrants, input);
  }

  @Serves(ROUTES.getGrant)
  get(@Input() input: In<'getGrant'>): Promise<object> {
    return this.bus.call(GetGrant, input);
  }

  @Serves(ROUTES.suspendGrant)
  suspend(@Input() input: In<'suspendGrant'>): Promise<object> {
    return this.bus.call(ChangeGrant, { ...input, status: 'suspended' });
  }

  @Serves(ROUTES.restoreGrant)
  restore(@Input() input: In<'restoreGrant'>): Promise<object> {
    return this.bus.call(ChangeGrant, { ...input, status: 'active' });
  }

  @Serves(ROUTES.revokeGrant)
  revoke(@Input() input: In<'revokeGrant'>): Promise<object> {
    return this.bus.call(ChangeGrant, { ...input, status: 'revoked' });
  }

  @Serves(ROUTES.evaluateAuthority)
  evaluate(
    @Input() { actor: _, ...sent }: In<'evaluateAuthority'>,
    @Asker() viewer: Principal,
  ): Promise<object> {
    return evaluateFor(this.bus, viewer, sent);
  }

  @Serves(ROUTES.getExecutionReceipt)
  receipt(@Input() input: In<'getExecutionReceipt'>): Promise<object> {
    return this.bus.call(GetExecutionReceipt, input);
  }

  @Serves(ROUTES.addRecognition)
  recognise(@Input() input: In<'addRecognition'>): Promise<object> {
    return this.bus.call(ChangeRecognition, { ...input, status: 'active' });
  }

  @Serves(ROUTES.withdrawRecognition)
  withdraw(@Input() input: In<'withdrawRecognition'>): Promise<object> {
    return this.bus.call(ChangeRecognition, { ...input, status: 'withdrawn' });
  }

  @Serves(ROUTES.listRecognitions)
  recognitions(@Input() input: In<'listRecognitions'>): Promise<object> {
    return this.bus.call(ListRecognitions, input);
  }
}
