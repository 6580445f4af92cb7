import type { Output } from '../admin/client.ts';
import { describeTerms } from '../connections/describe.ts';
import { shellWord } from '../usage.ts';

export function describeProposed(proposed: Output<'proposeConnection'>): string[] {
  return [
    `Proposed the connection ${proposed.connectionId}.`,
    '',
    ...describeTerms(proposed),
    '',
    "Next, the caller's owner accepts the invitation:",
    `  handfast pair accept ${shellWord(proposed.invitation)}`,
  ];
}

export function describeAccepted(accepted: Output<'acceptInvitation'>): string[] {
  const { connectionId, status, audience, subject, bearer } = accepted;
  return [
    `The connection ${connectionId}, on which ${audience} calls ${subject}, is ${status}.`,
    '',
    "Next, give an A2A client the agent's base URL and this header, which is a secret:",
    `  Authorization: Bearer ${bearer}`,
    '',
    `The base URL:      handfast agent show ${shellWord(subject)}`,
    `The bearer again:  handfast connection token ${connectionId}`,
  ];
}
