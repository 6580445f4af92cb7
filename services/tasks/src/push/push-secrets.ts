import { type Dialect, PushConfig } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import { type Access, lineOf, openSecretOf, sealSecretOf } from '@handfast/contracts';
import { hasCode, invalidRequest } from '@handfast/errors';
import { RemoteClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import type { SealedPush } from '../tasks/push-slots.ts';

const SEAL = sealSecretOf('push');
const OPEN = openSecretOf('push');

/** Checks a config and encrypts it, so that it opens for its own line alone. */
@Injectable()
export class PushSecrets {
  constructor(
    private readonly bus: Bus,
    private readonly client: RemoteClient,
  ) {}

  async check({ url }: PushConfig): Promise<void> {
    await this.client.check(url).catch((error: unknown) => {
      if (!hasCode(error, 'invalid_request', 'address_refused')) throw error;
      throw invalidRequest(`The push URL is refused. ${error.message}`);
    });
  }

  async seal(
    access: Access,
    { id, ...config }: PushConfig & { id: string },
    dialect: Dialect,
  ): Promise<SealedPush> {
    const secret = JSON.stringify(config);
    const { sealed } = await this.bus.call(SEAL, { id: lineOf(access), secret });
    return { id, sealed, dialect };
  }

  async open(access: Access, sealed: string): Promise<PushConfig> {
    const { secret } = await this.bus.call(OPEN, { id: lineOf(access), sealed });
    return PushConfig.parse(JSON.parse(secret));
  }
}
