import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import {
  cardOf,
  newNamespace,
  type Registry,
  routesTo,
  sha256Of,
  skillOf,
} from '../support/registry.ts';

export interface Check {
  id: string;
  /** The profile's name for what it shows. */
  invariant?: string;
  /** The code with which the registry must refuse it. */
  error?: string;
  /** Gives what it observed, or throws. */
  run(registry: Registry, scene: { agent: string; namespace: string }): Promise<unknown>;
}

export function newScene() {
  const namespace = newNamespace();
  return { namespace, agent: `agentreg:${namespace}:release-gate` };
}

/** Each part of it is one that a URL parser would rewrite. */
const UNTIDY_URI = 'https://Orders.Example:443/a/../Card.json?b=%7e&a=1';

const classified = (expected: string, change: object): Check => ({
  id: `compatibility-${expected}`,
  async run(registry, { agent }) {
    const card = cardOf({ skills: ['order', 'refund'].map(skillOf) });
    await registry.publish(card, { agent });
    await registry.publish({ ...card, ...change }, { agent });
    const [{ compatibility }] = (await registry.admin(`/registry/agents/${agent}/history`)).items;
    assert.equal(compatibility.classification, expected);
    assert.equal(compatibility.previous_digest, sha256Of(JSON.stringify(card)));
    return compatibility;
  },
});

/** Runs with keys that are revoked afterwards. */
async function withKeys(registry: Registry, tenants: string[], run: (...keys: string[]) => any) {
  const keys = await Promise.all(tenants.map((tenant) => registry.key('reader', tenant)));
  try {
    return await run(...keys.map(({ key }) => key));
  } finally {
    await Promise.all(keys.map(({ id }) => registry.admin(`/api-keys/${id}/revoke`, {})));
  }
}

export const CHECKS: Check[] = [
  {
    id: 'uri-preserved',
    invariant: 'exact-source-uri',
    async run(registry, { agent, namespace }) {
      await registry.publish(cardOf(), { agent, url: UNTIDY_URI });
      const [listed] = await registry.list({ namespace });
      const [resolved] = (await registry.ask(`/agents/${agent}`)).body.publications;
      assert.deepEqual([listed.agent_card_uri, resolved.agent_card_uri], [UNTIDY_URI, UNTIDY_URI]);
      return listed;
    },
  },
  {
    id: 'uri-rewritten',
    invariant: 'exact-source-uri',
    error: 'ARPA-A2A-PUBLICATION-URI-MISMATCH',
    run: (registry, { agent }) =>
      registry.publish(cardOf(), { agent, claimedUri: 'https://registry.example/cards/1' }),
  },
  {
    id: 'visibility',
    invariant: 'caller-filtered-visibility',
    run: (registry, { agent, namespace }) =>
      withKeys(registry, ['release-gate', 'release-gate-other'], async (inside, outside) => {
        const publish = (disclosure: string, tenant?: string) =>
          registry.publish(cardOf(), { agent, disclosure, tenant });
        const all = [
          await publish('public'),
          await publish('authenticated-extended'),
          await publish('tenant-specific', 'release-gate'),
          await publish('private'),
        ];
        const seen = [];
        for (const [index, key] of [undefined, outside, inside].entries()) {
          const listed = await registry.list({ namespace }, key);
          const classes = (items: any[]) =>
            items.map((item): string => item.disclosure_class).sort();
          assert.deepEqual(classes(listed), classes(all.slice(0, index + 1)));
          for (const hidden of all.slice(index + 1)) {
            for (const route of routesTo(hidden)) {
              const { status, text } = await registry.ask(route, key);
              const shows = text.includes(hidden.card_digest) || route.includes(hidden.card_digest);
              assert(status !== 200 || !shows, `${route} shows a ${hidden.disclosure_class} card`);
            }
          }
          seen.push(classes(listed));
        }
        return { anonymous: seen[0], other_tenant: seen[1], same_tenant: seen[2] };
      }),
  },
  {
    id: 'snapshot',
    invariant: 'immutable-snapshot',
    async run(registry, { agent }) {
      const cards = [cardOf(), cardOf()].map((card) => `${JSON.stringify(card, null, '\t')}\r\n`);
      const url = 'https://orders.example/card.json';
      const observed = [];
      for (const card of cards) observed.push(await registry.publish(card, { agent, url }));
      for (const [index, { card_digest: digest, snapshot_uri: uri }] of observed.entries()) {
        assert.equal(digest, sha256Of(cards[index]));
        assert.equal((await registry.ask(new URL(uri).pathname)).text, cards[index]);
      }
      return observed;
    },
  },
  {
    id: 'digest-mismatch',
    invariant: 'immutable-snapshot',
    error: 'ARPA-A2A-CARD-DIGEST-MISMATCH',
    run: (registry, { agent }) => registry.publish(cardOf(), { agent, digest: sha256Of('other') }),
  },
  classified('compatible', { skills: ['order', 'refund', 'track'].map(skillOf) }),
  classified('breaking', { skills: [skillOf('order')] }),
  classified('indeterminate', { name: 'Another agent' }),
  {
    id: 'listing-grants-nothing',
    invariant: 'discovery-not-authority',
    run: (registry, { agent, namespace }) =>
      withKeys(registry, ['release-gate'], async (key) => {
        await registry.publish(cardOf(), { agent });
        const [listed] = await registry.list({ namespace }, key);
        assert.deepEqual([listed.skills, listed.authority_implication], [['order'], false]);
        const before = await registry.evaluate(agent, {}, key);
        assert.equal(before.decision, 'deny');
        await registry.grant(agent);
        const after = await registry.evaluate(agent, {}, key);
        assert.equal(after.decision, 'allow');
        return { without_grant: before.decision_receipt, with_grant: after.decision_receipt };
      }),
  },
  {
    id: 'key-grants-no-call',
    invariant: 'discovery-not-authority',
    run: (registry) =>
      withKeys(registry, ['release-gate'], async (key) => {
        const name = `release-gate-${randomUUID().slice(0, 8)}`;
        await registry.admin('/agents', { name });
        const message = { messageId: name, role: 'ROLE_USER', parts: [{ text: 'Hello' }] };
        const call = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } };
        const { status, body } = await registry.ask(`/id/${name}/a2a`, key, call);
        await registry.move(name, 'retired');
        assert(status === 401 || body.result.task.status.state === 'TASK_STATE_AUTH_REQUIRED');
        return body;
      }),
  },
  {
    id: 'status-beats-card',
    invariant: 'arpa-state-precedence',
    async run(registry, { agent }) {
      await registry.publish(cardOf(), { agent });
      await registry.grant(agent);
      assert.equal((await registry.evaluate(agent)).decision, 'allow');
      await registry.move(agent, 'revoked');
      const { decision, decision_receipt: receipt } = await registry.evaluate(agent);
      assert.equal(decision, 'deny');
      return receipt;
    },
  },
];
