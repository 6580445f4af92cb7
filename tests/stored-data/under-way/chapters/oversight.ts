import assert from 'node:assert/strict';
import { send, stateOf } from '../../../support/rpc.ts';
import { until } from '../../../support/until.ts';
import type { Site } from '../../site.ts';
import type { Neighbours } from '../neighbours.ts';
import { NEIGHBOURS } from '../stage.ts';
import { pair } from './pair.ts';

const SECRET = `whsec_${Buffer.alloc(32, 'test-only').toString('base64')}`;

/** One message has been refused, and two more events have gathered behind it. */
export async function oweChannel(site: Site, neighbours: Neighbours) {
  const channel = { url: `${NEIGHBOURS}/channel`, secret: SECRET, events: ['call.notified'] };
  await site.api('/v1/channels/pager', channel);
  const { agent, bearer } = await pair(site, 'billing', {
    obligations: [{ type: 'notify_principal' }],
  });
  const call = async () => (await send(site.target(agent, bearer), 'noted')).id;
  const first = await call();
  const { headers } = await until('it has been tried', () => neighbours.postsTo('/channel')[0]);
  const taskIds = [first, await call(), await call()];
  return { secret: SECRET, messageId: headers['webhook-id'], taskIds };
}

/** An agent's key has called, and a caller with no credential has been asked a question. */
export async function observe({ api, target }: Site) {
  await api('/v1/agents', { name: 'legacy', upstream: `${NEIGHBOURS}/legacy` });
  const { until: end } = await api('/v1/agents/legacy/observe', { seconds: 3_600 });
  const { key } = await api('/v1/api-keys', { role: 'agent', agent: 'support' });
  assert.equal(stateOf(await send(target('legacy', key), 'seen')), 'COMPLETED');
  const task = await send(target('legacy', ''), 'ask');
  assert.equal(stateOf(task), 'INPUT_REQUIRED');
  return { until: end, taskId: task.id };
}

/** A message whose time is up while the gateway is down, in a conversation that outlasts it. */
export async function awaitErasure(site: Site, neighbours: Neighbours) {
  const { agent, bearer, id } = await pair(site, 'billing', {
    obligations: [{ type: 'delete_after', params: { ttl_seconds: 50 } }],
  });
  const { id: taskId, contextId, metadata } = await send(site.target(agent, bearer), 'fleeting');
  const atAgent = neighbours.deliveriesOf('fleeting')[0].body.result.task.contextId;
  return { agent, bearer, id, taskId, decision: metadata.record_id, contextId, atAgent };
}
