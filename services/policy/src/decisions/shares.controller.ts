import { Handles } from '@handfast/bus';
import { type Credentials, FindConnectionOfToken, type ReplyOf } from '@handfast/contracts';
import { checkAccess } from '@handfast/decision';
import { Controller } from '@nestjs/common';
import { Gate } from './gate.ts';

@Controller()
export class SharesController {
  constructor(private readonly gate: Gate) {}

  @Handles(FindConnectionOfToken)
  async find(credentials: Credentials): Promise<ReplyOf<typeof FindConnectionOfToken>> {
    const { inputs, rules, access } = await this.gate.caseOf(credentials);
    return {
      connectionId: access && !checkAccess(inputs, rules?.terms) ? access.connectionId : null,
    };
  }
}
