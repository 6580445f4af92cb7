import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { listen } from '../support/listener.ts';
import {
  cardOf,
  newNamespace,
  type Registry,
  registryOf,
  routesTo,
  sha256Of,
  skillOf,
} from '../support/registry.ts';

let gateway: Gateway;
let registry: Registry;

beforeAll(async () => {
  gateway = await startGateway({ env: { HANDFAST_OBSERVE_INTERVAL: '1s' } });
  registry = registryOf(gateway);
});
afterAll(() => gateway.stop());

const historyOf = async (agent) =>
  (await registry.admin(`/registry/agents/${agent}/history`)).items;

describe.concurrent('publishing', () => {
  it('observes a URL again, classifies the change, and keeps the card if it fails', async () => {
    let served = JSON.stringify(cardOf());
    const host = await listen((_, response) => response.end(served));
    const { agent_id: agent, card_digest: first } = await gateway.json(
      'registry',
      'publish',
      `${host.url}/card.json`,
    );
    expect(first).toBe(sha256Of(served));

    served = JSON.stringify(cardOf({ skills: [skillOf('refund')] }));
    await eventually(() => historyOf(agent)).toMatchObject([
      { compatibility: { classification: 'breaking', previous_digest: first } },
      { provenance: 'fetched', signature: { outcome: 'unsigned' } },
    ]);
    await host.stop();
    await eventually(async () => (await historyOf(agent))[0].lastCheck.failure).toBeTruthy();
    expect((await historyOf(agent))[0].publication.card_digest).toBe(sha256Of(served));
  });

  it('records whose signature a card has, apart from authority', async () => {
    const { baseUrl } = await registry.admin('/agents', { name: 'signer' });
    const card: any = await (await fetch(`${baseUrl}.well-known/agent-card.json`)).json();
    const header = { alg: 'EdDSA', typ: 'JOSE', kid: 'did:web:unknown.example#key-1' };
    const foreign = { protected: Buffer.from(JSON.stringify(header)).toString('base64url') };
    const cards = {
      valid: card,
      invalid: { ...card, name: 'Altered' },
      unsigned: { ...card, signatures: undefined },
      key_unknown: { ...card, signatures: [{ ...card.signatures[0], ...foreign }] },
    };
    for (const [outcome, one] of Object.entries(cards)) {
      const { agent_id: agent } = await registry.publish(one);
      expect((await historyOf(agent))[0].signature.outcome).toBe(outcome);
      expect((await registry.evaluate(agent)).decision).toBe('deny');
    }
  });

  it("is for publishers, and not of another's agent", async () => {
    const [mine, theirs, reader] = await Promise.all(
      ['publisher', 'publisher', 'reader'].map((role) => registry.key(role)),
    );
    const { agent_id: agent } = await registry.publish(cardOf(), {}, mine.key);
    await expect(registry.publish(cardOf(), { agent }, theirs.key)).rejects.toThrow(/taken/);
    await expect(registry.publish(cardOf(), {}, reader.key)).rejects.toThrow(/may not/);
    await expect(
      registry.admin(`/registry/agents/${agent}/retire`, {}, theirs.key),
    ).rejects.toThrow(/its own agents/);
    expect(await historyOf(agent)).toHaveLength(1);
  });

  it('never leaves a card more visible than it was last made', async () => {
    const [card, url] = [cardOf(), `https://${newNamespace()}/card.json`];
    const withdraw = ({ publication_id: id }) =>
      registry.admin(`/registry/publications/${id}/withdraw`, {});
    const hide = () => registry.publish(card, { url, disclosure: 'private' });
    const open = await registry.publish(card, { url });
    await expect(hide()).rejects.toThrow(/published as public.*unpublish/);
    await withdraw(open);
    await withdraw(await hide());
    expect(await registry.publish(card, { url })).toMatchObject({ disclosure_class: 'private' });
  });

  it('compares two files offline, with an exit status for CI', async () => {
    const card = cardOf();
    const file = async (name, text) => {
      await writeFile(join(gateway.data, name), text);
      return join(gateway.data, name);
    };
    const old = await file('old.json', JSON.stringify(card));
    const saved = `\uFEFF${JSON.stringify(card, null, 2).replaceAll('\n', '\r\n')}`;
    const narrowed = await file('narrowed.json', JSON.stringify({ ...card, skills: [] }));
    expect((await gateway.run('registry', 'diff', old, await file('s.json', saved))).status).toBe(
      0,
    );
    expect(await gateway.run('registry', 'diff', old, narrowed)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/breaking.*order/is),
    });
  });
});

describe.concurrent('discovery', () => {
  it('joins filters, and pages without a gap or a repeat', async () => {
    const namespace = newNamespace();
    const publish = (index) =>
      registry.publish(
        cardOf({ skills: [skillOf(`s${index % 2}`)], capabilities: { streaming: index % 3 < 1 } }),
        { agent: `agentreg:${namespace}:a${index}` },
      );
    await Promise.all([0, 1, 2, 3, 4, 5, 6].map(publish));
    async function found(query) {
      const names = [];
      for (let cursor = {}; ;) {
        const search = new URLSearchParams({ namespace, limit: '2', ...query, ...cursor });
        const { body } = await registry.ask(`/agents?${search.toString()}`);
        names.push(...body.items.map(({ agent_id: id }) => id.at(-1)));
        if (!body.next_cursor) return names.join('');
        cursor = { cursor: body.next_cursor };
      }
    }
    expect(await found({})).toBe('0123456');
    expect(await found({ skill: 's0' })).toBe('0246');
    expect(await found({ skill: 's0', capability: 'streaming', protocolVersion: '1.0' })).toBe(
      '06',
    );
    expect(await found({ protocolVersion: '0.3' })).toBe('');
    expect(await found({ disclosureClass: 'private' })).toBe('');
  });

  it.each([
    ['/agents?limit=201', 400, 'ARPA-INVALID-REQUEST'],
    ['/agents?disclosureClass=secret', 400, 'ARPA-INVALID-REQUEST'],
    ['/agents?cursor=x', 400, 'ARPA-INVALID-REQUEST'],
    ['/agents/agentreg:a.example:%00', 400, 'ARPA-INVALID-REQUEST'],
    ['/agents/agentreg:a.example:none', 404, 'ARPA-IDENTIFIER-NOT-FOUND'],
    ['/aliases/did:web:none.example', 404, 'ARPA-IDENTIFIER-NOT-FOUND'],
  ])('answers %s with problem details', async (path, status, code) => {
    const { headers, body } = await registry.ask(path);
    expect(headers.get('content-type')).toMatch(/^application\/problem\+json/);
    expect(body).toMatchObject({ status, code });
  });

  it('shows on no route a publication that the list hides', async () => {
    const keys = await Promise.all([
      registry.key('publisher', 'red'),
      registry.key('publisher', 'blue'),
      registry.key('reader', 'red'),
      registry.key('reader'),
    ]);
    const disclosure = fc.constantFrom(
      'public',
      'authenticated-extended',
      'tenant-specific',
      'private',
      'private',
    );
    const agents = fc.sample(
      fc.tuple(fc.nat(1), fc.array(disclosure, { minLength: 1, maxLength: 3 })),
      {
        seed: 5,
        numRuns: 10,
      },
    );
    const namespace = newNamespace();
    const published = [];
    await Promise.all(
      agents.map(async ([publisher, classes], index) => {
        for (const disclosure of classes) {
          const [card, agent] = [cardOf(), `agentreg:${namespace}:a${index}`];
          const one = await registry.publish(card, { agent, disclosure }, keys[publisher].key);
          published.push({ ...one, description: card.description });
        }
      }),
    );

    let hiddenCount = 0;
    for (const { key } of [{}, ...keys]) {
      const listed = await registry.list({ namespace }, key);
      const slotOf = (one) => `${one.agent_id} ${one.disclosure_class}`;
      const hidden = published.filter((one) => !listed.map(slotOf).includes(slotOf(one)));
      const routes = ['/events?limit=1000', ...hidden.flatMap(routesTo)];
      const answers = await Promise.all(routes.map((route) => registry.ask(route, key)));
      const shown = answers.flatMap(({ status, text }) => (status === 200 ? text : [])).join();
      for (const one of hidden) {
        const isKnown = listed.some(({ agent_id: id }) => id === one.agent_id);
        const secrets = [one.publication_id, one.card_digest, one.agent_card_uri, one.description];
        if (!isKnown) secrets.push(one.agent_id);
        expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
      }
      hiddenCount += hidden.length;
    }
    expect(hiddenCount).toBeGreaterThan(20);
  });

  it('answers for a hidden agent as for one that never was', async () => {
    const [namespace, { key }] = [newNamespace(), await registry.key('reader')];
    const [hidden, unissued] = ['a', 'b'].map((name) => `agentreg:${namespace}:${name}`);
    await registry.publish(cardOf(), { agent: hidden, disclosure: 'private' });
    await registry.grant(hidden);
    const seen = async (agent) => {
      const { decision, reason_codes: codes } = await registry.evaluate(agent, {}, key);
      return [
        (await registry.ask(`/agents/${agent}`, key)).text.replace(agent, ''),
        decision,
        codes,
      ];
    };
    expect(await seen(hidden)).toEqual(await seen(unissued));
    expect((await registry.evaluate(hidden)).decision).toBe('allow');
    expect((await registry.ask('/authority/evaluate', undefined, {})).status).toBe(401);
  });
});
