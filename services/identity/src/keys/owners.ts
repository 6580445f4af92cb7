import type { IdentityEvent } from '@handfast/contracts';
import { type Decider, EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { type SealedKey, Vault } from './vault.ts';

/** ARP's principal: the holder of the key that signs an agent's terms. */
export interface Owner {
  name: string;
  did: string;
  key: SealedKey;
}

const ownerDecider: Decider<Owner, Owner, IdentityEvent> = {
  decide: (owner, { key, ...data }) =>
    owner ? [] : [{ type: 'OwnerCreated', data, content: key }],
  evolve: (owner, event) =>
    event.type === 'OwnerCreated' ? { ...event.data, key: event.content as SealedKey } : owner,
};

@Injectable()
export class Owners {
  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly vault: Vault,
  ) {}

  /** The owner of that name, made now if there is none. */
  ensure(name: string, actor: string): Promise<Owner> {
    const key = this.vault.generateKey();
    const owner = { name, did: `did:key:${key.publicKey}`, key };
    return this.log.execute(`owner:${name}`, ownerDecider, owner, { actor });
  }

  async signerOf(name: string): Promise<(text: string) => string> {
    const owner = await this.log.load(`owner:${name}`, ownerDecider);
    if (!owner) throw new TypeError(`An agent names the owner ${name}, who does not exist.`);
    return (text) => this.vault.sign(owner.key, text);
  }
}
