import type { IdentityEvent, WrappedKeys } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';
import { FIRST_RELEASE } from './data-keys.ts';

export const GATEWAY_STREAM = 'gateway';

/** What ties the data to a public URL and a master key. */
export interface Gateway {
  publicUrl: string;
  /** The data keys, or the key check of 0.1.0. */
  keys: WrappedKeys | string;
  /** The position of the event that holds them. */
  keysAt: number;
  /** Secrets may still be sealed under earlier data keys. */
  isRewrapping: boolean;
}

export type GatewayCommand =
  | { type: 'Initialize'; publicUrl: string; keys: WrappedKeys }
  /** `replacing` is the current data key of the keys that these were made from. */
  | { type: 'ChangeKeys'; keys: WrappedKeys; replacing: string }
  | { type: 'FinishRewrap'; dataKey: string; secrets: number };

const dataKeyOf = ({ keys }: Gateway): string =>
  typeof keys === 'string' ? FIRST_RELEASE : keys.dataKey;

const overtaken = (): HandfastError =>
  new HandfastError('version_conflict', 'Another rewrap began meanwhile. Try again.');

export const gatewayDecider: Decider<Gateway, GatewayCommand, IdentityEvent> = {
  decide(gateway, command) {
    switch (command.type) {
      case 'Initialize': {
        const { publicUrl, keys } = command;
        return gateway ? [] : [{ type: 'GatewayInitialized', data: { publicUrl }, content: keys }];
      }
      case 'ChangeKeys': {
        if (!gateway || dataKeyOf(gateway) !== command.replacing) throw overtaken();
        const { masterKey, dataKey } = command.keys;
        return [{ type: 'RewrapStarted', data: { masterKey, dataKey }, content: command.keys }];
      }
      case 'FinishRewrap': {
        const { dataKey, secrets } = command;
        if (typeof gateway?.keys !== 'object' || gateway.keys.dataKey !== dataKey)
          throw overtaken();
        const data = { masterKey: gateway.keys.masterKey, dataKey, secrets };
        return gateway.isRewrapping ? [{ type: 'RewrapFinished', data }] : [];
      }
    }
  },
  evolve(gateway, event) {
    const keysAt = event.position;
    if (event.type === 'GatewayInitialized')
      return { ...event.data, keys: event.content, keysAt, isRewrapping: false };
    if (gateway && event.type === 'RewrapStarted')
      return { ...gateway, keys: event.content, keysAt, isRewrapping: true };
    if (gateway && event.type === 'RewrapFinished') return { ...gateway, isRewrapping: false };
    return gateway;
  },
};
