import type { IdentityEvent, StoredKey } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Decider, EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { KeyStore } from './key-store.ts';

/** ARP's principal: the holder of the key that signs an agent's terms. */
export interface Owner {
  name: string;
  did: string;
  key: StoredKey;
}

export const ownerDecider: Decider<Owner, Owner, IdentityEvent> = {
  decide: (owner, { key, ...data }) =>
    owner ? [] : [{ type: 'OwnerCreated', data, content: key }],
  evolve: (owner, event) =>
    event.type === 'OwnerCreated' ? { ...event.data, key: event.content } : owner,
};

@Injectable()
export class Owners {
  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly keyStore: KeyStore,
  ) {}

  /** The owner of that name, made now if there is none. `held` is the did:key of its own key. */
  async ensure(name: string, held: string | undefined, actor: string): Promise<Owner> {
    const wanted = async (existing: Owner | null): Promise<Owner> => {
      if (existing) return existing;
      const key = await this.keyStore.keyFor(held, 'owners');
      return { name, did: `did:key:${key.publicKey}`, key };
    };
    const owner = await this.log.execute(`owner:${name}`, ownerDecider, wanted, { actor });
    if (held === undefined || held === owner.did) return owner;
    throw new HandfastError(
      'agent_exists',
      `An owner named ${name} exists, with another key. Name a new one with --owner.`,
    );
  }

  find(name: string): Promise<Owner | null> {
    return this.log.load(`owner:${name}`, ownerDecider);
  }

  async get(name: string): Promise<Owner> {
    const owner = await this.find(name);
    if (!owner) throw new TypeError(`An agent names the owner ${name}, who does not exist.`);
    return owner;
  }
}
