import { CedarEngine } from '@handfast/cedar';
import { expect, it } from 'vitest';
import { callFactsOf, decideCall, guardrailOf, observedRulesOf, Replayer } from './index.ts';

const engine = new CedarEngine();
const time = '2030-01-01T09:30:00.000Z';
const partyOf = (did, status = 'active') => ({ did, agentId: did, status, snapshot: '' });
const guardrail = guardrailOf({
  name: 'words',
  version: 1,
  source: 'forbid (principal, action, resource) when { context.call.text like "*secret*" };',
});
const known = { token: { check: 'unpaired' }, observing: { caller: partyOf('did:web:bob.agent') } };
const allowed = (reason) => ({ decision: 'allow', rules: [], observed: { reason } });
const denied = (reason) => ({ decision: 'deny', reason });

it.each<[string, any, object]>([
  ['no credential', {}, allowed('token_missing')],
  [
    'a bearer that means nothing here',
    { token: { check: 'malformed' } },
    allowed('token_malformed'),
  ],
  ['a key and no connection', known, allowed('not_connected')],
  ['another address', { observing: { source: 'other' } }, denied('token_missing')],
  ['an unnamed proxy', { observing: { source: 'unnamed_proxy' } }, denied('token_missing')],
  ['come too late', { observing: { until: time } }, denied('token_missing')],
  ['a forged token', { token: { check: 'forged' } }, denied('token_forged')],
  ["another agent's token", { token: { check: 'foreign' } }, denied('token_foreign')],
  [
    'a revoked key',
    { proof: { method: 'agent_key', check: 'unknown_key' } },
    denied('key_invalid'),
  ],
  [
    'an identity that is gone',
    { proof: { method: 'workload', check: 'no_agent' } },
    denied('identity_unknown'),
  ],
  ['used its rate', { observing: { rate: { max: 2, used: 2 } } }, denied('rate_limited')],
  ['words that a guardrail forbids', { text: 'a secret' }, denied('guardrail_denied')],
  [
    'a suspended callee',
    { callee: partyOf('did:web:ada.agent', 'suspended') },
    denied('authority_denied'),
  ],
  [
    'a suspended caller',
    { ...known, observing: { caller: partyOf('did:web:bob.agent', 'suspended') } },
    denied('authority_denied'),
  ],
])('decides and replays a call to an observed agent that has %s', (_, given, expected) => {
  const { text = 'Hi', ...changes } = given;
  const until = '2030-01-02T00:00:00Z';
  const observing = {
    until,
    id: 'observed_1',
    calleeOwner: '',
    source: 'named',
    ...given.observing,
  };
  const rules = observedRulesOf(engine, 'did:web:ada.agent', observing, [guardrail]);
  const inputs = {
    format: 1,
    time,
    callee: partyOf('did:web:ada.agent'),
    token: { check: 'missing' },
    call: callFactsOf({ messageId: 'm', role: 'ROLE_USER', parts: [{ text }] }, rules, time),
    guardrails: [guardrail],
    ...changes,
    observing,
  };
  const data = decideCall(inputs, rules);
  expect(data).toMatchObject(expected);

  const replayer: any = new Replayer(engine);
  replayer.exhibit({ exhibit: 'guardrail', digest: guardrail.digest, text: guardrail.source });
  replayer.record({ kind: 'decision', data }, Buffer.from(JSON.stringify({ inputs })), 0);
  expect(replayer.report.reproduced).toBe(1);
});
