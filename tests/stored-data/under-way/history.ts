// Leaves a gateway in the middle of everything that it can be in the middle of.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import * as arp from '@handfast/arp';
import { getTask, messageOf, rpc, send, stateOf } from '../../support/rpc.ts';
import { until } from '../../support/until.ts';
import type { Site } from '../site.ts';
import { cutOffRequests } from './chapters/cut-off.ts';
import { addWitness, beginArchive } from './chapters/ledger.ts';
import { awaitErasure, observe, oweChannel } from './chapters/oversight.ts';
import { pair } from './chapters/pair.ts';
import {
  awaitRenewal,
  offerRotation,
  type Partner,
  rotateBearer,
  rotateKeys,
} from './chapters/renewals.ts';
import { openStreams } from './chapters/streams.ts';
import type { Neighbours } from './neighbours.ts';
import { NEIGHBOURS, PARTNER } from './stage.ts';

interface Surroundings {
  neighbours: Neighbours;
  partner: Partner;
  databaseUrl: string;
  /** The folder for files. */
  out: string;
}

const NOW = { returnImmediately: true };
const CREDENTIAL = 'test-only-credential';

async function openTasks(site: Site, neighbours: Neighbours) {
  const { api, target } = site;
  async function open(agent: string, text: string, state: string, { terms = {}, ...rest } = {}) {
    const { bearer } = await pair(site, agent, terms);
    const read = () => getTask(target(agent, bearer), id);
    const { id } = await send(target(agent, bearer), text, { ...NOW, ...rest });
    await until(`the task is ${state}`, async () => stateOf(await read()) === state);
    return { agent, bearer, task: await read() };
  }
  const pushing = (token: string) => ({
    terms: {},
    taskPushNotificationConfig: {
      url: `${NEIGHBOURS}/push`,
      token,
      authentication: { scheme: 'Bearer', credentials: CREDENTIAL },
    },
  });
  const supervised = { terms: { obligations: [{ type: 'require_principal_confirmation' }] } };

  await api('/v1/agents', { name: 'laptop', worker: true });
  await api('/v1/agents', { name: 'hook', webhook: `${NEIGHBOURS}/hook` });
  const tasks = {
    working: await open('billing', 'work', 'WORKING'),
    asking: await open('billing', 'ask', 'INPUT_REQUIRED', pushing('asking')),
    held: await open('billing', 'held', 'AUTH_REQUIRED', supervised),
    queued: await open('laptop', 'queued', 'SUBMITTED'),
    hooked: await open('hook', 'hooked', 'SUBMITTED'),
    pushed: await open('billing', 'pushed', 'COMPLETED', pushing('pushed')),
  };
  await until('the push has come', async () =>
    neighbours
      .postsTo('/push')
      .some(({ body }) => JSON.stringify(body).includes(tasks.pushed.task.id)),
  );
  await until('the webhook has the message', async () => neighbours.postsTo('/hook').length > 0);
  const { id: taskId, contextId } = neighbours.deliveriesOf('ask')[0].body.result.task;
  return {
    tasks,
    question: { taskId, contextId },
    callback: neighbours.postsTo('/hook')[0].body.body.callback,
    workerKey: (await api('/v1/api-keys', { role: 'worker', agent: 'laptop' })).key,
  };
}

/** With no id, with the caller's own, and with one that another connection has taken. */
async function converse(site: Site, neighbours: Neighbours) {
  const conversations = [];
  for (const [index, contextId] of [undefined, 'ours', 'ours'].entries()) {
    const { bearer } = await pair(site, 'billing');
    const message = messageOf(`opening ${index}`, { contextId });
    const { result } = await rpc(site.target('billing', bearer), 'SendMessage', { message });
    assert.equal(stateOf(result?.task), 'COMPLETED', JSON.stringify(result));
    const atAgent = neighbours.deliveriesOf(`opening ${index}`)[0].body.result.task.contextId;
    conversations.push({ bearer, contextId: result.task.contextId, atAgent });
  }
  assert.equal(new Set(conversations.map(({ atAgent }) => atAgent)).size, 3);
  return conversations;
}

async function addPeer({ api }: Site) {
  const url = `${NEIGHBOURS}/rates`;
  const secret = { credential: CREDENTIAL, credentialHeader: 'x-api-key' };
  await api('/v1/peers', { agent: 'support', url, ...secret });
  const call = { from: 'support', to: url, message: messageOf('ask') };
  const task = await api('/v1/calls', call);
  assert.equal(stateOf(task), 'INPUT_REQUIRED');
  return { url, taskId: task.id };
}

/** An agent whose owner holds both of its keys. */
async function holdKeys({ api, run, data: folder }: Site) {
  const [owner, agent] = [`${folder}/owner.pem`, `${folder}/agent.pem`];
  for (const file of [owner, agent]) await run('key', 'create', '--out', file);
  const keys = ['--owner-key', owner, '--agent-key', agent];
  await run('agent', 'add', 'payroll', '--upstream', `${NEIGHBOURS}/payroll`, ...keys);
  for (const file of [owner, agent]) await run('key', 'sign', 'payroll', '--key', file);
  const parties = ['--agent', 'payroll', '--peer', 'support'];
  const proposal = await run('pair', 'propose', ...parties, '--key', owner, '--yes', '--json');
  const { invitation } = JSON.parse(proposal);
  const { bearer } = await api('/v1/invitations/accept', { invitation });
  return { bearer, ownerKey: await readFile(owner, 'utf8') };
}

/** The partner serves its documents but takes nothing, so all that it is sent stays owed. */
async function owePartner({ api, target }: Site, partner: Partner) {
  partner.didcommStatus = 503;
  partner.documents['/.well-known/arp.json'] = () => ({ capabilities: [arp.PAIRING_CAPABILITY] });
  partner.documents['/.well-known/arp-card.json'] = () => ({
    endpoints: { pairing: `${PARTNER}/pair` },
  });
  const caller = await partner.pairAsCaller(`${NEIGHBOURS}/billing`);
  const revoked = await partner.pairAsCaller(`${NEIGHBOURS}/billing`);
  await api(`/v1/connections/${revoked.connectionId}/revoke`, {});
  const accepted = await partner.pairAsCallee();

  const request = {
    id: 'request',
    type: `${arp.DIDCOMM_PROTOCOL}/request`,
    from: partner.did,
    to: [caller.did],
    thid: 'thread',
    created_time: Math.floor(Date.now() / 1000),
    body: { connection_id: caller.connectionId, text: 'enveloped' },
  };
  const { baseUrl } = target(caller.name, '');
  const post = (url: string | URL, type: string, body: string) =>
    fetch(url, { method: 'POST', headers: { 'content-type': type }, body });
  const envelope = await arp.signEnvelope(request, partner.keys[0]);
  assert.equal((await post(`${baseUrl}didcomm`, arp.ENVELOPE_TYPE, envelope)).status, 202);
  await until('a response has been tried', async () => partner.envelopes.length > 0);

  const pairUrl = new URL(`/pair?peer=${encodeURIComponent(caller.did)}`, baseUrl);
  const wish = JSON.stringify({ type: 'request', from: partner.did, note: 'One more, please' });
  assert.equal((await post(pairUrl, 'application/json', wish)).status, 200);

  const documents: Record<string, string> = {};
  for (const path of [...Object.keys(partner.documents), '/.well-known/representation.jwt'])
    documents[path] = await (await fetch(PARTNER + path)).text();
  return {
    documents,
    envelope,
    caller: { agent: caller.name, bearer: caller.bearer },
    revoked: { agent: revoked.name, bearer: revoked.bearer, id: revoked.connectionId },
    accepted: { bearer: accepted.bearer, id: accepted.connectionId },
  };
}

/** Gives what callers, owners and other hosts would have kept. */
export async function leaveUnderWay(
  site: Site,
  { neighbours, partner, databaseUrl, out }: Surroundings,
) {
  await site.api('/v1/agents', { name: 'support' });
  const upstream = `${NEIGHBOURS}/billing`;
  await site.api('/v1/agents', { name: 'billing', upstream, credential: CREDENTIAL });
  return {
    credential: CREDENTIAL,
    archive: await beginArchive(site, out),
    conversations: await converse(site, neighbours),
    heldKeys: await holdKeys(site),
    ...(await openTasks(site, neighbours)),
    peer: await addPeer(site),
    streams: await openStreams(site, neighbours, databaseUrl),
    observed: await observe(site),
    rotatedBearer: await rotateBearer(site),
    publishedKeys: await rotateKeys(site),
    cosigned: await addWitness(site, neighbours),
    channel: await oweChannel(site, neighbours),
    partner: await owePartner(site, partner),
    offer: await offerRotation(site, partner),
    cutOff: await cutOffRequests(site, databaseUrl),
    // These come last, since they must not be due before the gateway stops.
    fleeting: await awaitErasure(site, neighbours),
    renewing: await awaitRenewal(site),
    // When the data is to be opened: every retry is due by then, and nothing has timed out.
    time: new Date(Date.now() + 60_000).toISOString(),
  };
}
