import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  listVectors,
  readVector,
  vectorsDirectory,
  vectorsMissing,
} from '@handfast/testing/vectors';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { cardOf, newNamespace, type Registry, registryOf, sha256Of } from '../support/registry.ts';
import { send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { enactmentsOf, TIMELINES } from './enactments.ts';
import { faultsOf } from './schemas.ts';

const FOLDER = 'arpa/conformance/test-vectors';
const manifestOf = (family) =>
  readVector(`${FOLDER}/${family}/manifest.json`, { vectors: [] }).vectors;

describe.skipIf(vectorsMissing).concurrent('the running registry', () => {
  let gateway: SharedGateway;
  let agent: SdkAgent;
  let registry: Registry;

  beforeAll(async () => {
    [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
    registry = registryOf(gateway);
  });
  afterAll(() => agent.stop());

  const get = async (path) => (await registry.ask(path, gateway.token)).body;

  it.each(listVectors('cards'))('publishes %s as it is', async (path) => {
    const text = await readFile(join(vectorsDirectory, path), 'utf8');
    const { agent_id: id, card_digest: digest } = await registry.publish(text);
    await registry.publish(`${text}\n`, { agent: id });
    const [again, first] = (await registry.admin(`/registry/agents/${id}/history`)).items;

    expect([digest, (await registry.ask(`/snapshots/${digest}`)).text]).toEqual([
      sha256Of(text),
      text,
    ]);
    expect(again.compatibility).toMatchObject({ classification: 'compatible', changes: [] });
    expect(faultsOf('a2a-publication-projection', first.publication)).toEqual([]);
    expect(faultsOf('a2a-card-compatibility-result', again.compatibility)).toEqual([]);
    const isFromBefore1 = !JSON.parse(text).supportedInterfaces;
    expect(/supportedInterfaces is missing/.test(first.warnings.join())).toBe(isFromBefore1);
  });

  it("gives replies that fit ARPA's schemas", async () => {
    const pairing = await gateway.pair(agent.url);
    const { agentId: id, did } = await gateway.api(`/v1/agents/${pairing.callee}`);
    const task = await send(pairing, 'hello');
    const at = new Date().toISOString();
    const grant = await registry.grant(id, {
      required_approvals: [{ condition: 'amount > 5', approval: 'owner' }],
      limits: { currency: 'USD', per_transaction: 9 },
    });
    const evaluations = await Promise.all(
      [1, 6, 10, undefined].map((amount) => registry.evaluate(id, { amount })),
    );
    expect(new Set(evaluations.map(({ decision }) => decision)).size).toBe(4);
    const { affected_agents: _, ...recognition } = await registry.admin(
      `/recognitions/${newNamespace()}/add`,
      {},
    );
    await registry.move(id, 'revoked');

    const [resolved, metadata] = [await get(`/agents/${id}`), await get('/registry')];
    const records = [
      resolved.agent,
      ...resolved.records,
      ...(await get(`/aliases/${encodeURIComponent(did)}`)).records,
      ...evaluations.map(({ decision_receipt: receipt }) => receipt),
      recognition,
      await get(`/records/${grant.record_id}`),
      await get(new URL(metadata.conformance_declaration_uri).pathname),
      await registry.admin(`/authority/receipts/${task.id}`),
    ];
    expect(new Set(records.map(({ record_type: type }) => type)).size).toBe(8);
    const { events } = await get(`/agents/${id}/events`);
    expect(events.map(({ event_type: type }) => type)).toContain('agent.revoked');
    expect([
      ...records.flatMap((record) => faultsOf(record.record_type, record)),
      ...events.flatMap((event) => faultsOf('event', event)),
      ...faultsOf('registry-metadata', metadata),
      ...faultsOf('status', await get(`/agents/${id}/status`)),
      ...faultsOf(
        'historical-resolution',
        await get(`/agents/${id}/historical-resolution?at=${at}`),
      ),
    ]).toEqual([]);
    expect(faultsOf('status', metadata)).not.toEqual([]);
  });

  const resolutions = listVectors(FOLDER)
    .map((path) => readVector(path))
    .filter(({ check }) => check === 'identifier_resolution');
  it.each(resolutions)('resolves as $vector_id says', async ({ input, expected_outcome }) => {
    const id = `agentreg:${newNamespace()}:a`;
    const disclosure = input.authorized_caller ? 'public' : 'private';
    if (input.known) await registry.publish(cardOf(), { agent: id, disclosure });
    if (input.terminal) await registry.move(id, 'retired');
    const { status, body } = await registry.ask(`/agents/${id}`);
    expect(status === 404 ? 'not_found' : body.outcome).toBe(
      expected_outcome.replace('not_authorized', 'not_found'),
    );
  });

  it.for<any>(manifestOf('historical'))('has the history of $id', async (entry, { skip }) => {
    const timeline = TIMELINES[entry.id.replace(/^HV-\d+-/, '')];
    skip(
      !timeline,
      'Unsupported: one ordered log is kept whole, so none is missing or in conflict.',
    );
    const domain = newNamespace();
    const { agent_id: id } = await registry.publish(cardOf(), { agent: `agentreg:${domain}:a` });
    const [before, after] = timeline(registry, id, domain);
    await before?.();
    const at = new Date().toISOString();
    await after?.();

    const ours = await get(`/agents/${id}/historical-resolution?at=${at}`);
    const theirs = readVector(`${FOLDER}/historical/${entry.path}`);
    const dimension = /recognition/.test(entry.id) ? 'authority' : 'registration';
    for (const state of ['state_at_requested_time', 'current_state'])
      expect(ours[state][dimension]).toBe(theirs[state][dimension]);
    expect(ours.reconstruction_status).toMatch(/_complete$/);
    expect(ours.historical_effect).toBe(entry.expected_historical_effect);
  });

  async function historyAcross(status: string, details: object) {
    const { agent_id: id } = await registry.publish(cardOf());
    const at = new Date().toISOString();
    await registry.move(id, status, details);
    const history = await get(`/agents/${id}/historical-resolution?at=${at}`);
    expect(faultsOf('historical-resolution', history)).toEqual([]);
    return { id, at, history };
  }

  it.each(['retroactive', 'governance_defined'])(
    'names the basis of a %s revocation',
    async (historicalEffect) => {
      const { history } = await historyAcross('revoked', { historicalEffect, basis: 'Ruling 4' });
      expect(history).toMatchObject({
        reconstruction_status: 'authoritative_complete',
        historical_effect: historicalEffect,
        evidence: { references: [expect.stringMatching(/events$/), 'Ruling 4'] },
      });
      expect(history.later_material_events.at(-1)).toMatchObject({
        event_type: 'agent.revoked',
        evidence_reference: 'Ruling 4',
      });
    },
  );

  it('keeps to itself the basis of a change that leaves the past alone', async () => {
    const { history } = await historyAcross('revoked', { basis: 'Ruling 4' });
    expect(JSON.stringify(history)).not.toContain('Ruling 4');
  });

  it('vouches for no time before a compromise of unknown start', async () => {
    const { id, at, history } = await historyAcross('compromised', {
      historicalEffect: 'indeterminate',
    });
    expect(history).toMatchObject({
      reconstruction_status: 'reconstructed_partial',
      historical_effect: 'indeterminate',
      state_at_requested_time: { registration: 'active' },
    });
    expect((await get(`/agents/${id}?at=${at}`)).authoritativeness).toBe('reconstructed');
    const since = await get(`/agents/${id}/historical-resolution?at=${new Date().toISOString()}`);
    expect(since.reconstruction_status).toBe('authoritative_complete');
  });

  it.for<any>(manifestOf('a2a-v1.0'))('re-enacts $id, $file', async (entry, { skip }) => {
    const vector = readVector(`${FOLDER}/a2a-v1.0/${entry.file}`);
    const enact = enactmentsOf(gateway, agent)[vector.case];
    skip(!enact, 'Unsupported: name assurance is left out.');
    const outcome = await enact(vector).then(
      () => 'accept',
      ({ message }) => (message.match(/ARPA-A2A-[A-Z-]+/) ?? [message])[0],
    );
    expect(outcome).toBe(entry.error ?? 'accept');
  });
});
