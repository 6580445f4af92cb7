import { CedarEngine } from '@handfast/cedar';
import { describe, expect, it } from 'vitest';
import { callFactsOf, decideCall, guardrailOf, Replayer, rulesOf } from './index.ts';

const engine = new CedarEngine();
const time = '2030-01-01T09:30:00.000Z';
const PERMIT = 'permit (principal, action, resource);';
const FORBID = `forbid (principal, action, resource)
  when { context.call.text like "*secret*" || context.call.data.n == 1 };`;
const partyOf = (did) => ({ did, agentId: did, status: 'active', snapshot: '' });

/** `replaysAs` tells whether a record of the call with that reason is reproduced. */
function decide(part, policies = [PERMIT], changes = {}) {
  const [subject, audience] = ['did:web:ada.agent', 'did:web:bob.agent'];
  const expires = '2031-01-01T00:00:00Z';
  const terms: any = { subject, audience, expires, cedar_policies: policies, obligations: [] };
  const termsDigest = policies.join('');
  const guardrail = guardrailOf({ name: 'words', version: 1, source: FORBID, ...changes });
  const rules = rulesOf(engine, terms, termsDigest, [guardrail]);
  const inputs: any = {
    format: 1,
    time,
    callee: partyOf(subject),
    token: { check: 'genuine', status: 'active', termsDigest, caller: partyOf(audience) },
    call: callFactsOf({ messageId: 'm', role: 'ROLE_USER', parts: [part] }, rules, time),
    guardrails: [guardrail],
  };
  const decision = decideCall(inputs, rules);

  function replaysAs(reason) {
    const replayer: any = new Replayer(engine);
    replayer.exhibit({ exhibit: 'terms', digest: termsDigest, text: JSON.stringify(terms) });
    replayer.exhibit({ exhibit: 'guardrail', digest: guardrail.digest, text: guardrail.source });
    const record = { kind: 'decision', data: { ...decision, reason } };
    replayer.record(record, Buffer.from(JSON.stringify({ inputs })), 0);
    return replayer.report.reproduced === 1;
  }
  return { ...decision, replaysAs };
}

describe.each([
  ['input_too_large', { text: 'x'.repeat(200_000) }],
  ['input_unrepresentable', { data: { n: 1e19 } }],
])('%s', (expected, part) => {
  it('is the reason under a guardrail, and replays under its earlier name too', () => {
    const { reason, replaysAs } = decide(part);
    expect(reason).toBe(expected);
    const reasons = [expected, 'guardrail_error', 'guardrail_denied'];
    expect(reasons.map(replaysAs)).toEqual([true, true, false]);
  });

  it('has no other name under the terms', () => {
    const { replaysAs } = decide(part, [PERMIT, FORBID]);
    expect([expected, 'guardrail_error'].map(replaysAs)).toEqual([true, false]);
  });
});

it('blames a guardrail that reads what the call lacks', () => {
  const { reason, replaysAs } = decide({ text: 'Hi' });
  expect([reason, replaysAs('input_too_large')]).toEqual(['guardrail_error', false]);
});

describe('an observed guardrail', () => {
  const observe = true;

  it.each([
    ['guardrail_denied', { text: 'a secret' }],
    ['guardrail_error', { text: 'Hi' }],
    ['input_too_large', { text: 'x'.repeat(200_000) }],
    ['guardrail_error', { text: 'x'.repeat(300_000) }],
    [undefined, { data: { n: 2 } }],
  ])('denies nothing, and notes %s', (expected, part) => {
    const { decision, observed, replaysAs } = decide(part, [PERMIT], { observe });
    expect([decision, observed?.reason]).toEqual(['allow', expected]);
    expect(replaysAs('permitted')).toBe(true);
  });

  it('does not have a call refused for an amount that only it counts', () => {
    const source = 'forbid (principal, action, resource) when { context has spend_last_30d_usd };';
    const part = { data: { amount: 'many' } };
    expect(decide(part, [PERMIT], { source }).reason).toBe('amount_invalid');
    expect(decide(part, [PERMIT], { source, observe }).reason).toBe('permitted');
  });
});
