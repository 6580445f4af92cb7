import { Id, Message, Task } from '@handfast/a2a';
import {
  AddedPeer,
  AgentReference,
  ComparePeer,
  ListedPeer,
  NewPeer,
  pageOf,
  PageRequest,
  PeerReference,
  PeerSettings,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const parties = z.object({
  from: AgentReference.describe('The hosted agent that calls.'),
  to: PeerReference.describe("A hosted agent's name, a DID, a card's URL or a connection's id."),
});

const baseUrl = z
  .string()
  .describe("Where a stock client, with the agent's key, reaches the peer.");

export const PEER_ROUTES = {
  addPeer: {
    method: 'POST',
    path: '/v1/peers',
    summary: 'Let a hosted agent call an A2A agent that knows no ARP.',
    roles: ['owner'],
    input: NewPeer.extend({ agent: AgentReference }),
    output: AddedPeer.extend({ baseUrl }),
  },
  listPeers: {
    method: 'GET',
    path: '/v1/agents/{agent}/peers',
    summary: "List an agent's peers that know no ARP. To remove one, revoke its connection.",
    roles: ['auditor', 'owner'],
    input: PageRequest.extend({ agent: AgentReference }),
    output: pageOf(ListedPeer.extend({ baseUrl })),
  },
  comparePeer: forwardTo(ComparePeer, {
    method: 'POST',
    path: '/v1/peers/compare',
    summary:
      "Say whether an agent's peer has these settings. It changes nothing, and calls nobody.",
    roles: ['auditor', 'owner'],
    input: PeerSettings.extend({ agent: AgentReference }),
    async request(input, find, { role }) {
      // The answer would confirm a guess.
      if (role === 'auditor' && (input.credential ?? input.key))
        throw new HandfastError('not_permitted', 'An auditor may not compare secrets.');
      return { ...input, agent: (await find.hosted(input.agent)).did };
    },
  }),
  sendCall: {
    method: 'POST',
    path: '/v1/calls',
    summary: 'Send a message as a hosted agent. Answers when the task stops, or after 30 seconds.',
    roles: ['agent', 'owner'],
    input: parties.extend({
      message: Message,
      transport: z.enum(['a2a', 'didcomm']).default('a2a'),
      returnImmediately: z.boolean().default(false),
    }),
    output: Task,
  },
  showCall: {
    method: 'GET',
    path: '/v1/calls/{taskId}',
    summary: 'Show the task of a call that a hosted agent made.',
    roles: ['agent', 'owner'],
    input: parties.extend({ taskId: Id }),
    output: Task,
  },
} as const satisfies Record<string, Route>;
