// Many of ARPA's vectors are flags that hold their own answer. Here each becomes a real scene.
import { checksumOf } from '@handfast/json';
import { expect } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import type { SharedGateway } from '../support/shared-gateway.ts';
import { cardOf, PRINCIPAL, registryOf, routesTo, sha256Of, skillOf } from '../support/registry.ts';
import { messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import type { SdkAgent } from '../support/sdk-agent.ts';
import { faultsOf } from './schemas.ts';

const moves = (before?: string, after?: string) => (registry, id) =>
  [before, after].map(
    (status) =>
      status &&
      (async () => {
        const successor = status === 'superseded' && (await registry.publish(cardOf())).agent_id;
        await registry.move(id, status, successor ? { successor } : {});
      }),
  );

const recognition =
  (registry, domain, ...changes) =>
  async () => {
    for (const change of changes) await registry.admin(`/recognitions/${domain}/${change}`, {});
  };

/** What happens before and after the time that is asked about, by the vector's name. */
export const TIMELINES = {
  'active-at-T-now-revoked': moves(undefined, 'revoked'),
  'suspended-at-T-now-active': moves('suspended', 'active'),
  'revoked-before-T': moves('revoked'),
  'revoked-after-T': moves(undefined, 'revoked'),
  'compromise-after-T': moves(undefined, 'compromised'),
  'superseded-record': moves(undefined, 'superseded'),
  'withdrawn-recognition-historical-valid': (registry, _, domain) =>
    ['add', 'withdraw'].map((change) => recognition(registry, domain, change)),
  'withdrawn-recognition-current-invalid': (registry, _, domain) => [
    recognition(registry, domain, 'add', 'withdraw'),
  ],
};

/** Each fails with the code of the gateway's refusal, if there is one. */
export function enactmentsOf(gateway: SharedGateway, agent: SdkAgent) {
  const registry = registryOf(gateway);
  const explain = (task) => gateway.api(`/v1/audit/decisions/${task.metadata.record_id}`);

  async function call(pairing, metadata?: object) {
    const text = uniqueName('call');
    const { task } = (await rpc(pairing, 'SendMessage', { message: messageOf(text, { metadata }) }))
      .result;
    expect(agent.texts().includes(text)).toBe(stateOf(task) === 'COMPLETED');
    return task;
  }
  async function admit(pairing, metadata?: object) {
    const { authority } = await explain(await call(pairing, metadata));
    if (authority) throw new Error(authority.error);
  }

  return {
    async 'public-card'({ card: { name, interfaces, skills } }) {
      const card = cardOf({ name, supportedInterfaces: interfaces, skills });
      const { agent_id: id } = await registry.publish(card);
      expect(await registry.list({ skill: skills[0].id })).toMatchObject([{ agent_id: id }]);
      expect((await registry.ask(`/agents/${id}`)).body.agent.name).toBe(name);
    },

    async 'digest-mismatch'({ arpa }) {
      const card = JSON.stringify(cardOf());
      try {
        await registry.publish(card, { digest: sha256Of(arpa.digest_match ? card : '') });
      } finally {
        const { status } = await registry.ask(`/snapshots/${sha256Of(card)}`, gateway.token);
        expect(status).toBe(arpa.digest_match ? 200 : 404);
      }
    },

    async publication({ publication: { source_uri: url, agent_card_uri: claimedUri } }) {
      const first = await registry.publish(cardOf(), { url, claimedUri });
      await registry.publish(cardOf(), { url });
      const { text } = await registry.ask(`/snapshots/${first.card_digest}`);
      expect([first.agent_card_uri, first.card_digest]).toEqual([url, sha256Of(text)]);
    },

    async 'unsupported-required-extension'({ a2a: { required_extension: uri } }) {
      const card = cardOf({ capabilities: { extensions: [{ uri, required: true }] } });
      const [caller, callee] = await Promise.all(
        [cardOf(), card].map((one) => registry.publish(one)),
      );
      await registry.grant(caller.agent_id, { action_classes: ['a2a.call'] });
      const ask = (extensions) =>
        registry.evaluate(caller.agent_id, {
          action: 'a2a.call',
          resource: callee.agent_id,
          extensions,
        });
      expect((await ask([uri])).decision).toBe('allow');
      const { error } = await ask([]);
      if (error) throw new Error(error);
    },

    async 'status-conflict'({ arpa }) {
      const pairing = await gateway.pair(agent.url);
      await registry.move(pairing.callee, arpa.agent_status);
      expect((await fetch(`${pairing.baseUrl}.well-known/agent-card.json`)).status).toBe(200);
      await admit(pairing);
    },

    async 'missing-authority'({ a2a: { action_class: action } }) {
      const pairing = await gateway.pair(agent.url);
      // A limit and no amount leave the decision indeterminate.
      await registry.grant(pairing.caller, { action_classes: [action], limits: { aggregate: 1 } });
      await admit(pairing, { 'https://arp.run/ext/arp/v1': { action } });
    },

    async 'task-receipt'({ a2a }) {
      const [pairing, text] = [await gateway.pair(agent.url), uniqueName('hold')];
      const sending = send(pairing, text);
      await eventually(() => agent.isHolding(text)).toBe(true);
      agent.release(text);
      const task = await sending;
      expect(await registry.admin(`/authority/receipts/${task.id}`)).toMatchObject({
        task_id: task.id,
        interaction_context_id: task.contextId,
        interaction_protocol_version: a2a.protocol_version,
        interaction_terminal_state: a2a.terminal_state,
        artifact_digests: [checksumOf(task.artifacts[0])],
      });
    },

    async visibility({ disclosure_class: disclosure, returned }) {
      const [owner, other] = await Promise.all([registry.key('publisher'), registry.key('reader')]);
      const published = await registry.publish(cardOf(), { disclosure }, owner.key);
      for (const route of routesTo(published)) {
        expect((await registry.ask(route, other.key)).status).toBe(returned ? 200 : 404);
        expect((await registry.ask(route, owner.key)).status).toBe(200);
      }
    },

    async compatibility({ removed, added, expected_classification: expected }) {
      const having = (names) =>
        cardOf({ skills: ['kept', ...names].map((name) => skillOf(name.replace('skills:', ''))) });
      const { agent_id: id } = await registry.publish(having(removed));
      await registry.publish(having(added), { agent: id });
      const [{ compatibility }] = (await registry.admin(`/registry/agents/${id}/history`)).items;
      expect(compatibility.classification).toBe(expected);
    },

    async 'non-implication'({ invocation_allowed: isAllowed }) {
      const [{ baseUrl, callee }, { key }] = [
        await gateway.pair(agent.url),
        await registry.key('reader'),
      ];
      expect((await registry.ask(`/agents/${callee}`, key)).status).toBe(200);
      expect(stateOf(await call({ baseUrl, bearer: key })) === 'COMPLETED').toBe(isAllowed);
    },

    async precedence({ arpa_status: status, invocation_allowed: isAllowed }) {
      const pairing = await gateway.pair(agent.url);
      await admit(pairing);
      await registry.move(pairing.callee, status);
      expect(stateOf(await call(pairing)) === 'COMPLETED').toBe(isAllowed);
    },

    async 'actor-chain'({ actor_chain: { actors }, expected_evaluation: expected, ...flags }) {
      const pairing = await gateway.pair(agent.url);
      const hops = actors.map(async ({ scopes }, index) => {
        const { agentId: sub } = await (index === actors.length - 1
          ? gateway.api(`/v1/agents/${pairing.caller}`)
          : gateway.api('/v1/agents', { name: uniqueName('hop') }));
        const principal = flags.context_binding === 'missing' ? 'did:web:other.example' : PRINCIPAL;
        const { proof_ref: proof } = await registry.grant(sub, {
          principal,
          action_classes: scopes,
        });
        const isSpoilt = flags.evidence_resolution === 'invalid';
        return { sub, scopes, proof_ref: isSpoilt ? `${proof}0` : proof };
      });
      const actorChain = { origin: { sub: PRINCIPAL }, actors: await Promise.all(hops) };
      const task = await call(pairing, { actorChain });
      const { actorChain: evaluation } = await explain(task);
      expect(evaluation).toMatchObject(expected);
      expect(faultsOf('a2a-actor-chain-evaluation', evaluation)).toEqual([]);
      expect(stateOf(task)).toBe(expected.effect_admission === 'permit' ? 'COMPLETED' : 'REJECTED');
    },
  };
}
