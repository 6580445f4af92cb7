import type { IdentityEvent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { KeyStore } from './key-store.ts';
import { type Command, type Owner, ownerDecider } from './owner.ts';

const streamOf = (name: string): string => `owner:${name}`;

@Injectable()
export class Owners {
  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly keyStore: KeyStore,
  ) {}

  /** The owner of that name, made now if there is none. `held` is the did:key of its own key. */
  async ensure(name: string, held: string | undefined, actor: string): Promise<Owner> {
    const wanted = async (existing: Owner | null): Promise<Command> =>
      existing
        ? { type: 'Keep' }
        : { type: 'Create', name, key: await this.keyStore.keyFor(held, 'owners') };
    const owner = await this.execute(name, wanted, actor);
    if (held === undefined || held === owner.did) return owner;
    throw new HandfastError(
      'agent_exists',
      `An owner named ${name} exists, with another key. Name a new owner.`,
    );
  }

  execute(
    name: string,
    command: Command | ((owner: Owner | null) => Promise<Command>),
    actor: string,
  ): Promise<Owner> {
    return this.log.execute(streamOf(name), ownerDecider, command, { actor });
  }

  find(name: string): Promise<Owner | null> {
    return this.log.load(streamOf(name), ownerDecider);
  }

  async get(name: string): Promise<Owner> {
    const owner = await this.find(name);
    if (!owner) throw new TypeError(`An agent names the owner ${name}, who does not exist.`);
    return owner;
  }
}
