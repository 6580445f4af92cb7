import { Handles } from '@handfast/bus';
import {
  FinishRewrap,
  GetMasterKey,
  type IdentityEvent,
  type MasterKeyStatus,
  type ReplyOf,
  type RequestOf,
  RewrapSecrets,
  StartRewrap,
} from '@handfast/contracts';
import { eraseContent, EventLog, Turns } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { GATEWAY_STREAM, gatewayDecider } from './gateway.ts';
import { Keychain } from './keychain.ts';
import { MasterKeys } from './master-keys.ts';

@Controller()
export class RewrapController {
  /** One step at a time, or one rewrap could discard a master key that another has yet to leave. */
  private readonly turns = new Turns();

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<IdentityEvent>,
    private readonly keychain: Keychain,
    private readonly masterKeys: MasterKeys,
  ) {}

  @Handles(GetMasterKey)
  status(): Promise<MasterKeyStatus> {
    return this.keychain.status();
  }

  /** Makes a data key, and wraps all of them under the present master key and no other. */
  @Handles(StartRewrap)
  start({ newKey, actor }: RequestOf<typeof StartRewrap>): Promise<ReplyOf<typeof StartRewrap>> {
    return this.turns.take(GATEWAY_STREAM, async () => {
      if (newKey) await this.masterKeys.replace();
      const { gateway, keys, masterKey } = await this.keychain.latest();
      if (gateway.isRewrapping && masterKey === this.masterKeys.current.id)
        return { dataKey: keys.current.id, resumed: true };

      const wrapped = await this.masterKeys.wrap(keys.withNewKey());
      const command = { type: 'ChangeKeys', keys: wrapped, replacing: keys.current.id } as const;
      await this.db.transaction().execute(async (tx) => {
        await this.log.execute(GATEWAY_STREAM, gatewayDecider, command, { actor, tx });
        await eraseContent(tx, [{ position: gateway.keysAt }]);
      });
      this.log.announce();
      return { dataKey: wrapped.dataKey, resumed: false };
    });
  }

  @Handles(RewrapSecrets)
  async rewrap({ sealed }: RequestOf<typeof RewrapSecrets>): Promise<string[]> {
    const { keys } = await this.keychain.latest();
    return sealed.map((secret) => keys.rewrap(secret));
  }

  @Handles(FinishRewrap)
  finish({ actor, ...done }: RequestOf<typeof FinishRewrap>): Promise<MasterKeyStatus> {
    return this.turns.take(GATEWAY_STREAM, async () => {
      const command = { type: 'FinishRewrap', ...done } as const;
      await this.log.execute(GATEWAY_STREAM, gatewayDecider, command, { actor });
      if ((await this.status()).rewrap === 'done') await this.masterKeys.discardPrevious();
      return this.status();
    });
  }
}
