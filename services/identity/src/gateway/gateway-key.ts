import type { GatewayKeyPurpose, IdentityEvent, StoredKey } from '@handfast/contracts';
import type { Decider } from '@handfast/event-log';
import { assertSound, type KeyRing, rotated, scheduleOf } from '../keys/key-ring.ts';

export type GatewayKeyCommand = { purpose: GatewayKeyPurpose; key: StoredKey } & (
  { type: 'Create' } | { type: 'Rotate'; now: Date; overlapMs: number }
);

export const streamOf = (purpose: GatewayKeyPurpose): string => `gateway-key:${purpose}`;

/** The keys with which the gateway has signed one kind of thing in its own name. */
export const gatewayKeyDecider: Decider<KeyRing, GatewayKeyCommand, IdentityEvent> = {
  decide(ring, command) {
    const { purpose, key } = command;
    const { publicKey } = key;
    if (!ring) return [{ type: 'GatewayKeyCreated', data: { purpose, publicKey }, content: key }];
    if (command.type === 'Create') return [];
    const kid = `${purpose}-${ring.length + 1}`;
    const schedule = scheduleOf(command.now, command.overlapMs);
    assertSound(rotated(ring, { ...key, kid }, schedule), command.now);
    const data = { purpose, kid, publicKey, ...schedule };
    return [{ type: 'GatewayKeyRotated', data, content: key }];
  },
  evolve(ring, event) {
    if (event.type === 'GatewayKeyCreated') {
      const kid = `${event.data.purpose}-1`;
      return [{ ...event.content, kid, signsFrom: new Date(0).toISOString(), retiresAt: null }];
    }
    if (!ring || event.type !== 'GatewayKeyRotated') return ring;
    return rotated(ring, { ...event.content, kid: event.data.kid }, event.data);
  },
};
