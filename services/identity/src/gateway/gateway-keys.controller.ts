import { fromMultibase } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import {
  GatewayKeyPurpose,
  GetGatewayKey,
  type IdentityEvent,
  type ReplyOf,
  type RequestOf,
  signAs,
} from '@handfast/contracts';
import { type Decider, EventLog } from '@handfast/event-log';
import { type Sign, toJwk } from '@handfast/signing';
import { Controller, type OnModuleInit, type Type } from '@nestjs/common';
import { KeyStore, type OurKey } from '../keys/key-store.ts';
import { StartupCheck } from './startup-check.ts';

export const keyDecider: Decider<OurKey, { purpose: string; key: OurKey }, IdentityEvent> = {
  decide: (existing, { purpose, key }) =>
    existing
      ? []
      : [{ type: 'GatewayKeyCreated', data: { purpose, publicKey: key.publicKey }, content: key }],
  evolve: (key, event) => (event.type === 'GatewayKeyCreated' ? (event.content as OurKey) : key),
};

const streamOf = (purpose: string): string => `gateway-key:${purpose}`;

function signingController(purpose: GatewayKeyPurpose): Type {
  @Controller()
  class SigningController implements OnModuleInit {
    private signer!: Sign;

    constructor(
      private readonly log: EventLog<IdentityEvent>,
      private readonly keyStore: KeyStore,
      private readonly startup: StartupCheck,
    ) {}

    async onModuleInit(): Promise<void> {
      await this.startup.pass();
      const use = purpose === 'checkpoint' ? 'ledger' : undefined;
      const stored = await this.log.execute(streamOf(purpose), keyDecider, async (existing) => ({
        purpose,
        key: existing ?? (await this.keyStore.generateKey(use)),
      }));
      this.signer = this.keyStore.signerOf(stored);
    }

    @Handles(signAs(purpose))
    async sign({ text }: { text: string }): Promise<{ signature: string }> {
      return { signature: await this.signer(text) };
    }
  }
  return SigningController;
}

@Controller()
class PublicKeysController {
  constructor(private readonly log: EventLog<IdentityEvent>) {}

  @Handles(GetGatewayKey)
  async get({ purpose }: RequestOf<typeof GetGatewayKey>): Promise<ReplyOf<typeof GetGatewayKey>> {
    const stored = await this.log.load(streamOf(purpose), keyDecider);
    const key = stored && fromMultibase(stored.publicKey);
    if (!key) throw new TypeError(`The gateway has no ${purpose} key.`);
    return toJwk(key, `${purpose}-1`);
  }
}

export const gatewayKeyControllers: Type[] = [
  PublicKeysController,
  ...GatewayKeyPurpose.options.map(signingController),
];
