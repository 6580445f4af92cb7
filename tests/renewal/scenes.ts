import { uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { messageOf, rpc, send, stateOf, type Target } from '../support/rpc.ts';

/** Sends a message on which the agent works until `finish`, and waits for the answer. */
export async function startWork(agent: any, target: Target, configuration?: object) {
  const text = uniqueName('hold on');
  const message = messageOf(text);
  const waiting = rpc(target, 'SendMessage', { message, configuration });
  await eventually(() => agent.timesReceived(text)).toBe(1);
  return { text, message, waiting, finish: () => agent.release(text) };
}

/** `COMPLETED`, or else why a new message was not. */
export async function fateOf(target: Target) {
  const task = await send(target, 'mirror');
  return task.metadata?.reason ?? stateOf(task);
}

export const show = (gateway: any, id: string) => gateway.api(`/v1/connections/${id}`);

export const act = (gateway: any, id: string, verb: string, body: object = {}) =>
  gateway.api(`/v1/connections/${id}/${verb}`, body);

/** A hosted agent's own way to a peer. */
export async function outboundOf(gateway: any, agent: string, peer: string) {
  const { key } = await gateway.api('/v1/api-keys', { role: 'agent', agent });
  return { baseUrl: `${gateway.publicUrl}/id/${agent}/peers/${peer}/`, bearer: key };
}
