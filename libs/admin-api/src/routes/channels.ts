import {
  ChangeChannel,
  ChannelWish,
  GetChannel,
  ListChannels,
  PageRequest,
  RemoveChannel,
  SetChannel,
  TestChannel,
} from '@handfast/contracts';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const byName = ChannelWish.pick({ name: true });

export const CHANNEL_ROUTES = {
  listChannels: forwardTo(ListChannels, {
    method: 'GET',
    path: '/v1/channels',
    summary: 'List where notifications go, by name.',
    roles: ['auditor', 'owner'],
    input: PageRequest,
  }),
  showChannel: forwardTo(GetChannel, {
    method: 'GET',
    path: '/v1/channels/{name}',
    summary: 'Show a channel, and how its deliveries go.',
    roles: ['auditor', 'owner'],
    input: byName,
  }),
  setChannel: forwardTo(SetChannel, {
    method: 'POST',
    path: '/v1/channels/{name}',
    summary: 'Send notifications to a webhook or to Slack. It replaces a channel of that name.',
    roles: ['owner'],
    input: SetChannel.request.omit({ owners: true, actor: true }),
  }),
  changeChannel: forwardTo(ChangeChannel, {
    method: 'POST',
    path: '/v1/channels/{name}/change',
    summary: "Change a channel's owner or events, and keep its URL and secret.",
    roles: ['owner'],
    input: ChangeChannel.request.omit({ owners: true, actor: true }),
  }),
  // Not for responders: it stops no caller, and would silence those who watch them.
  removeChannel: forwardTo(RemoveChannel, {
    method: 'POST',
    path: '/v1/channels/{name}/remove',
    summary: 'Remove a channel, with whatever it is still owed.',
    roles: ['owner'],
    input: byName,
  }),
  testChannel: forwardTo(TestChannel, {
    method: 'POST',
    path: '/v1/channels/{name}/test',
    summary: 'Send a channel a sample message.',
    roles: ['owner'],
    input: byName,
  }),
} as const satisfies Record<string, Route>;
