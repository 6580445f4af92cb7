import { isDeepStrictEqual } from 'node:util';
import type { IdentityEvent, MasterKeyStatus } from '@handfast/contracts';
import { HandfastError, hasCode, messageOf } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import type { DataKeys } from './data-keys.ts';
import { type Gateway, GATEWAY_STREAM, gatewayDecider } from './gateway.ts';
import { MasterKeys, type Unwrapped } from './master-keys.ts';

/** The data keys. They are unwrapped at the start and after a rewrap, and at no other time. */
@Injectable()
export class Keychain {
  private held: { stored: Gateway['keys']; unwrapped: Promise<Unwrapped> } | undefined;
  private known: DataKeys | undefined;

  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly masterKeys: MasterKeys,
  ) {}

  /** Reads the log each time, so that no replica goes on sealing under a key that has been replaced. */
  async latest(): Promise<Unwrapped & { gateway: Gateway }> {
    const gateway = await this.log.load(GATEWAY_STREAM, gatewayDecider);
    if (!gateway) throw new TypeError('The gateway has no data keys.');
    const unwrapped = await this.unwrap(gateway).catch((cause: unknown) => {
      // Another replica may have the master key that this one lacks.
      throw hasCode(cause, 'cannot_start')
        ? new HandfastError('unavailable', messageOf(cause))
        : cause;
    });
    return { ...unwrapped, gateway };
  }

  /** Reads the log only for a data key that it has not met. */
  async including(dataKey: string | undefined): Promise<DataKeys> {
    return this.known?.has(dataKey) ? this.known : (await this.latest()).keys;
  }

  async unwrap({ keys: stored }: Gateway): Promise<Unwrapped> {
    if (!this.held || !isDeepStrictEqual(this.held.stored, stored))
      this.held = { stored, unwrapped: this.masterKeys.unwrap(stored) };
    try {
      const unwrapped = await this.held.unwrapped;
      this.known = unwrapped.keys;
      return unwrapped;
    } catch (error) {
      this.held = undefined;
      throw error;
    }
  }

  async status(): Promise<MasterKeyStatus> {
    const { gateway, masterKey: wrappedBy } = await this.latest();
    const { current, previous, isReplaceable } = this.masterKeys;
    const begun = gateway.isRewrapping ? 'unfinished' : 'done';
    return {
      masterKey: current.id,
      previous: previous.map(({ id }) => id),
      isReplaceable,
      rewrap: wrappedBy === current.id ? begun : 'needed',
    };
  }
}
