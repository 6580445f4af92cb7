import { isVouchedFor, type OwnerChange } from '@handfast/arp';
import type { IdentityEvent, StoredKey } from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

/** ARP's principal: the holder of the key that signs an agent's terms. */
export interface Owner {
  name: string;
  did: string;
  key: StoredKey;
  /** Oldest first. */
  changes: OwnerChange[];
  /** While what an earlier key signed is still to be signed again. */
  unfinished: { previous: string; compromised: boolean } | null;
}

export type Command =
  | { type: 'Create'; name: string; key: StoredKey }
  | { type: 'Rotate'; key: StoredKey; compromised: boolean; signature?: string }
  | { type: 'Finish'; did: string }
  | { type: 'Keep' };

export const didOf = ({ publicKey }: StoredKey): string => `did:key:${publicKey}`;

export const ownerDecider: Decider<Owner, Command, IdentityEvent> = {
  decide(owner, command) {
    if (command.type === 'Create') {
      const { name, key } = command;
      return owner ? [] : [{ type: 'OwnerCreated', data: { name, did: didOf(key) }, content: key }];
    }
    if (!owner || command.type === 'Keep') return [];
    const { name, did: previous, changes, unfinished } = owner;
    if (command.type === 'Finish')
      return unfinished && command.did === previous
        ? [{ type: 'OwnerRotationFinished', data: { name, did: previous } }]
        : [];
    const { key, compromised } = command;
    const [did, signature] = [didOf(key), compromised ? undefined : command.signature];
    if (did === previous || changes.some(({ from }) => from === did))
      throw invalidRequest(`${name} has had that key already. Make a new one.`);
    if (!compromised && !isVouchedFor({ from: previous, to: did, signature }))
      throw new HandfastError('signature_invalid', `The change was not signed by ${previous}.`);
    const data = { name, did, previous, compromised, signature };
    return [{ type: 'OwnerKeyRotated', data, content: key }];
  },

  evolve(owner, { type, data, content }) {
    if (type === 'OwnerCreated') return { ...data, key: content, changes: [], unfinished: null };
    if (!owner) return null;
    if (type === 'OwnerRotationFinished') return { ...owner, unfinished: null };
    if (type !== 'OwnerKeyRotated') return owner;
    const { did, previous, signature } = data;
    const compromised = data.compromised || (owner.unfinished?.compromised ?? false);
    return {
      ...owner,
      did,
      key: content,
      changes: [...owner.changes, { from: previous, to: did, signature }],
      unfinished: { previous: owner.unfinished?.previous ?? previous, compromised },
    };
  },
};
