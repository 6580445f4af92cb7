import { ARP_EXTENSION_URI } from '@handfast/arp';
import { CedarEngine } from '@handfast/cedar';
import { describe, expect, it } from 'vitest';
import { callFactsOf, decideCall, DecisionInputs, describeReason, isTokenReason } from './index.ts';

const engine = new CedarEngine();
const time = '2030-01-01T09:30:00.000Z';
const partyOf = (name, status = 'active') => ({
  did: `did:web:${name}.agent`,
  agentId: `agentreg:test:${name}`,
  status,
  snapshot: 'digest',
});
const token = { check: 'genuine', status: 'active', termsDigest: 'digest', caller: partyOf('bob') };

const PERMIT = 'permit (principal, action, resource);';
const permit = (action) =>
  `permit (principal == Agent::"did:web:bob.agent", action == Action::"${action}", resource);`;
const CONVERSE = permit('relay_to_principal');
const forbidWhen = (condition) => `forbid (principal, action, resource) when { ${condition} };`;
const forbidPayingWhen = (condition) => forbidWhen(`action == Action::"pay" && (${condition})`);

/** Decides from the inputs as a record would hold them, so each test is a replay too. */
function decide({ sources = [CONVERSE], parts = [{ text: 'Hi' }], claim, terms, ...changes }) {
  const rules = {
    engine,
    policies: { id: sources.join('\n'), sources },
    terms: {
      connection_id: 'conn_test',
      issuer: 'did:web:owner.test',
      subject: 'did:web:ada.agent',
      audience: 'did:web:bob.agent',
      obligations: [],
      expires: '2031-01-01T00:00:00Z',
      ...terms,
    },
  };
  const metadata = { [ARP_EXTENSION_URI]: claim };
  const call = callFactsOf({ messageId: 'm', role: 'ROLE_USER', parts, metadata }, rules, time);
  const record = JSON.stringify({
    format: 1,
    time,
    callee: partyOf('ada'),
    token,
    call,
    ...changes,
  });
  return { ...decideCall(DecisionInputs.parse(JSON.parse(record)), rules), call };
}

describe('decideCall', () => {
  it('allows a call, and names the rule', () => {
    expect(decide({})).toMatchObject({
      decision: 'allow',
      reason: 'permitted',
      rules: ['policy0'],
    });
  });

  it("shows a rule the caller's owner and labels, but not in a record that has none", () => {
    const sources = [PERMIT, forbidWhen('principal has owner || principal has labels')];
    expect(decide({ sources }).reason).toBe('permitted');
    expect(decide({ sources, membership: { owner: '', labels: {} } }).reason).toBe('policy_denied');
  });

  describe('with an end user', () => {
    const user = {
      check: 'valid',
      sub: 'ceo',
      issuer: 'staff',
      iss: 'https://id.test',
      groups: ['board'],
    };
    const sources = [
      `permit (principal, action, resource)
       when { principal.user == { sub: "ceo", issuer: "staff", groups: ["board"] } };`,
    ];

    it('shows a rule the verified user, whom no claim can set', () => {
      expect(decide({ sources, user }).reason).toBe('permitted');
      const { sub, issuer, groups } = user;
      const attrs = { user: { sub, issuer, groups } };
      const resource = { type: 'Agent', id: 'did:web:bob.agent', attrs };
      const claim = { action: 'pay', resource, context: { ...attrs, principal: attrs } };
      const runtime = { enforcesActions: true, obligations: [] };
      expect(decide({ sources, claim, runtime }).reason).toBe('policy_denied');
    });

    it.each([
      [{ sub: 'ceo' }, undefined],
      [{ sub: 'ceo', iss: user.iss }, undefined],
      [{ sub: 'cfo' }, ['actor_chain_other_user']],
      [{ sub: 'ceo', iss: 'https://other.test' }, ['actor_chain_other_user']],
    ])('holds the origin %j of an actor chain against the user', (origin, codes) => {
      const chain = { origin, actors: [{ sub: 'bob' }] };
      const asserted = { actors: { chain, digest: '', evidence: [null] } };
      const { decision, authority } = decide({ user, asserted });
      expect([decision, authority?.codes]).toEqual([codes ? 'deny' : 'allow', codes]);
      expect(decide({ asserted }).decision).toBe('allow');
    });
  });

  it.each([
    ['user_token_invalid', { user: { check: 'bad_signature' } }],
    [
      'user_token_invalid',
      {
        token: { check: 'missing' },
        observing: { until: '2031-01-01T00:00:00Z', id: 'o', calleeOwner: '', source: 'named' },
        user: { check: 'malformed' },
      },
    ],
    ['user_token_expired', { user: { check: 'expired' } }],
    ['not_connected', { token: { check: 'unpaired' } }],
    ['token_missing', { token: { check: 'missing' } }],
    ['token_malformed', { token: { check: 'malformed' } }],
    ['token_foreign', { token: { check: 'foreign' } }],
    ['token_forged', { token: { check: 'forged' } }],
    ['token_expired', { terms: { expires: time } }],
    ['connection_unknown', { token: { check: 'unknown' } }],
    ['connection_unknown', { token: { ...token, status: 'proposed' } }],
    ['connection_suspended', { token: { ...token, status: 'suspended' } }],
    ['connection_revoked', { token: { ...token, status: 'revoked' }, terms: { expires: time } }],
  ])('asks for another token: %s', (reason, given) => {
    expect(decide(given)).toMatchObject({ decision: 'deny', reason });
    expect(isTokenReason(reason)).toBe(true);
  });

  it.each([
    ['direction_not_granted', { sources: [PERMIT], callee: partyOf('bob') }],
    [
      'obligation_unsupported',
      { terms: { obligations: [{ type: 'summarize_only', params: {} }] } },
    ],
    ['policy_denied', { sources: [permit('pay')] }],
    ['policy_denied', { sources: [CONVERSE, forbidWhen('context.call.text == "Hi"')] }],
    ['policy_error', { sources: [CONVERSE, forbidWhen('context.call.data.amount > 5')] }],
  ])('rejects: %s', (reason, given) => {
    expect(decide(given)).toMatchObject({ decision: 'deny', reason });
    expect(isTokenReason(reason)).toBe(false);
  });

  it.each([
    ['ada', { callee: partyOf('ada', 'suspended') }],
    ['ada', { callee: partyOf('ada', 'quarantined') }],
    ['bob', { token: { ...token, caller: partyOf('bob', 'revoked') } }],
  ])('says that %s has no authority', (name, given) => {
    expect(describeReason(decide(given))).toContain(`(authority_denied: agentreg:test:${name}, `);
  });

  it('shows a rule the time in UTC, and what the agent will receive', () => {
    const parts = [{ text: 'a' }, { text: 'b' }, { raw: 'AA==', mediaType: 'Image/PNG; x=1' }];
    const condition = `context.time == {unix: 1893490200, hour: 9, weekday: "Tue"}
      && context.call.text == "a\\nb" && context.call.mediaTypes == ["text/plain", "image/png"]`;
    const { reason, rules } = decide({ sources: [CONVERSE, forbidWhen(condition)], parts });
    expect({ reason, rules }).toEqual({ reason: 'policy_denied', rules: ['policy1'] });
  });
});

// A large message is recorded only as far as the rules read it, which must change no decision.
describe.each([
  ['small', []],
  ['large', [{ raw: 'A'.repeat(1_000_000) }]],
])('a %s message', (_, padding) => {
  const reasonOf = (sources, claim, parts = [{ text: 'Hi' }]) =>
    decide({ sources, claim, parts: [...parts, ...padding] }).reason;

  it('gains nothing by a claim', () => {
    expect(reasonOf([permit('pay')], { action: 'pay' })).toBe('policy_denied');
    expect(reasonOf([CONVERSE], { action: 'pay' })).toBe('policy_denied');
    expect(reasonOf([CONVERSE, permit('pay')], { action: 'pay' })).toBe('permitted');
    const claim = { action: 'relay_to_principal', context: { trusted: true } };
    expect(reasonOf([PERMIT, forbidWhen('!(context has trusted)')], claim)).toBe('policy_denied');
  });

  it('is held to what it claims', () => {
    const sources = [PERMIT, forbidPayingWhen('context.amount > resource.limit')];
    const resource = { type: 'Wallet', id: 'w', attrs: { limit: 5 } };
    const pay = (amount) => reasonOf(sources, { action: 'pay', resource, context: { amount } });
    expect([5, 6, '5'].map(pay)).toEqual(['permitted', 'policy_denied', 'policy_error']);
  });

  it('cannot set what the gateway sets', () => {
    const context = { call: { text: 'x' }, time: { hour: 3 }, spend_last_30d_usd: 0 };
    const forged =
      'context.call.text == "x" || context.time.hour == 3 || context has spend_last_30d_usd';
    expect(reasonOf([PERMIT, forbidWhen(forged)], { action: 'pay', context })).toBe('permitted');
  });

  it.each([
    ['pay'],
    [{}],
    [{ action: 'pay', resource: 'no colon' }],
    [{ action: 'pay', context: { amount: -1 } }],
    [{ action: 'pay', context: { quoted_price_usd: '-0.5' } }],
  ])('is refused for the claim %j', (claim) => {
    expect(reasonOf([PERMIT], claim)).toBe('claim_invalid');
  });

  it('is decided even if its amount is an object that has no numeric form', () => {
    const claim = { action: 'pay', context: { amount: { toString: 1 } } };
    expect(reasonOf([PERMIT, forbidPayingWhen('context.amount > 5')], claim)).toBe('policy_error');
  });

  it('is refused for a resource type that Cedar cannot name', () => {
    expect(reasonOf([PERMIT], { action: 'pay', resource: 'a b:c' })).toBe('input_unrepresentable');
  });

  it('cannot slip past a rule by its data', () => {
    const sources = [CONVERSE, forbidWhen('context.call.data has n && context.call.data.n > 5')];
    const send = (...all) =>
      reasonOf(
        sources,
        undefined,
        all.map((data) => ({ data })),
      );
    expect(send({ n: 5, other: 1e19 })).toBe('permitted');
    expect(send({ n: 6 })).toBe('policy_denied');
    expect(send({ n: 1 }, { n: 6 })).toBe('policy_error');
    expect(send({ n: 5.5 })).toBe('policy_error');
    expect(send({ n: 1e19 })).toBe('input_unrepresentable');
  });

  it('is denied under a policy that does not parse', () => {
    expect(reasonOf(['permit ('])).toBe('policy_error');
  });
});

describe('long text', () => {
  const reading = [CONVERSE, forbidWhen('context.call.text like "*secret*"')];

  it('is allowed and left out of the record when no rule reads it', () => {
    const { reason, call } = decide({ parts: [{ text: 'x'.repeat(1_000_000) }] });
    expect(reason).toBe('permitted');
    expect(call).toEqual({ digest: expect.any(String), kept: 'mentioned' });
  });

  it.each([
    [100_000, 'policy_denied', 'mentioned'],
    [200_000, 'input_too_large', 'mentioned'],
    [1_000_000, 'input_too_large', 'none'],
  ])('of %i characters gives %s when a rule reads it', (length, reason, kept) => {
    const parts = [{ text: `${'x'.repeat(length)}secret` }];
    expect(decide({ sources: reading, parts })).toMatchObject({ reason, call: { kept } });
  });
});
