import { fromMultibase } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  GATEWAY_KEY_CHANGED_SUBJECT,
  GatewayKeyPurpose,
  type IdentityEvent,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { type Jwk, type Sign, toJwk } from '@handfast/signing';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { AgentKey, KeyRing } from '../keys/key-ring.ts';
import { KeyStore, type OurKey } from '../keys/key-store.ts';
import { gatewayKeyDecider, streamOf } from './gateway-key.ts';
import { StartupCheck } from './startup-check.ts';

export const jwkOf = ({ publicKey, kid }: AgentKey): Jwk =>
  toJwk(fromMultibase(publicKey) as Uint8Array, kid);

@Injectable()
export class GatewayKeys implements OnModuleInit {
  private readonly signers = new Map<string, Sign>();

  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly bus: Bus,
    private readonly keyStore: KeyStore,
    private readonly startup: StartupCheck,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.startup.pass();
    for (const purpose of GatewayKeyPurpose.options) {
      await this.log.execute(streamOf(purpose), gatewayKeyDecider, async (ring) => ({
        type: 'Create' as const,
        purpose,
        key: ring?.[0] ?? (await this.generate(purpose)),
      }));
    }
  }

  async ringOf(purpose: GatewayKeyPurpose): Promise<KeyRing> {
    const ring = await this.log.load(streamOf(purpose), gatewayKeyDecider);
    if (!ring) throw new TypeError(`The gateway has no ${purpose} key.`);
    return ring;
  }

  async rotate(purpose: GatewayKeyPurpose, overlapMs: number, actor: string): Promise<KeyRing> {
    const key = await this.generate(purpose);
    const command = { type: 'Rotate', purpose, key, now: new Date(), overlapMs } as const;
    const ring = await this.log.execute(streamOf(purpose), gatewayKeyDecider, command, { actor });
    this.bus.notify(GATEWAY_KEY_CHANGED_SUBJECT);
    return ring;
  }

  /** A key that has just retired still signs: it is for the verifier to refuse it. */
  async sign(purpose: GatewayKeyPurpose, x: string, text: string): Promise<string> {
    const id = `${purpose} ${x}`;
    let signer = this.signers.get(id);
    if (!signer) {
      const key = (await this.ringOf(purpose)).find((one) => jwkOf(one).x === x);
      signer = key && this.keyStore.signerOf(key);
      if (!signer) throw new TypeError(`The gateway has no ${purpose} key ${x}.`);
      this.signers.set(id, signer);
    }
    return signer(text);
  }

  private generate(purpose: GatewayKeyPurpose): Promise<OurKey> {
    return this.keyStore.generateKey(purpose === 'checkpoint' ? 'ledger' : undefined);
  }
}
