import { isDeepStrictEqual } from 'node:util';
import type { ChannelSettings, PolicyEvent } from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

export type ChannelSet = Extract<PolicyEvent, { type: 'ChannelSet' }>;

/** A removed channel leaves `false`, since a stream always has a state. */
type State = Pick<ChannelSet, 'data' | 'content'> | false;

/** `owners` are those of an asker who is no admin. */
type Command = { owners?: string[] } & (
  | { type: 'set'; settings: ChannelSettings; content: ChannelSet['content']; isNew?: boolean }
  | { type: 'change'; name: string; audience: Partial<Pick<ChannelSettings, 'owner' | 'events'>> }
  | { type: 'remove'; name: string }
);

export const streamOf = (name: string): string => `channel:${name}`;

export const channelNotFound = (name: string): HandfastError =>
  new HandfastError('channel_not_found', `There is no channel ${name}.`);

export function assertOwn({ name, owner }: ChannelSettings, owners: string[] | undefined): void {
  if (!owners || (owner !== null && owners.includes(owner))) return;
  throw new HandfastError(
    'not_permitted',
    `The channel ${name} is not for ${owners.join(' or ')}.`,
  );
}

export const channelDecider: Decider<State, Command, PolicyEvent> = {
  decide(channel, command) {
    if (channel && command.type === 'set' && command.isNew)
      throw invalidRequest(`There is a channel ${channel.data.name} already.`);
    if (channel) assertOwn(channel.data, command.owners);
    if (command.type === 'remove') {
      if (!channel) throw channelNotFound(command.name);
      return [{ type: 'ChannelRemoved', data: { name: command.name } }];
    }
    if (command.type === 'change') {
      if (!channel) throw channelNotFound(command.name);
      // To forget the owner must not give an owner's URL everyone's notifications.
      const { owner = channel.data.owner, events = channel.data.events } = command.audience;
      const data = { ...channel.data, owner, events };
      assertOwn(data, command.owners);
      // An admin who has not seen the URL does not vouch for it, so the content stays whole.
      return isDeepStrictEqual(channel.data, data)
        ? []
        : [{ type: 'ChannelSet', data, content: channel.content }];
    }
    const { settings: data, content, owners } = command;
    assertOwn(data, owners);
    // An owner may keep the URL that an admin gave, and an admin may vouch for an owner's.
    const wasByOwner = channel ? channel.content.byOwner : undefined;
    const isSameTarget = channel && channel.data.fingerprint === data.fingerprint;
    const byOwner = owners && (isSameTarget ? wasByOwner : true);
    return channel && isDeepStrictEqual(channel.data, data) && byOwner === wasByOwner
      ? []
      : [{ type: 'ChannelSet', data, content: { ...content, ...(byOwner && { byOwner }) } }];
  },

  evolve: (_, event) => event.type === 'ChannelSet' && { data: event.data, content: event.content },
};
