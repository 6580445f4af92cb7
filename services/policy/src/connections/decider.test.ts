import { specify, TIME } from '@handfast/testing/deciders';
import { describe, expect, it } from 'vitest';
import { type Command, connectionDecider } from './decider.ts';

const connectionId = 'conn_test';
const given = specify({
  ...connectionDecider,
  decide: (state, command: Command) =>
    connectionDecider.decide(state, { ...command, connectionId }),
});

const offered: any = { terms: { connection_id: connectionId }, termsDigest: 'terms', scopes: [] };
const propose = { type: 'propose', offered } as const;
const signed = { countersigner: 'did:key:bo', tokenDigest: 'token' };
const accept = { type: 'accept', offered, by: 'owner', ...signed, sealedBearer: 'sealed' } as const;
const decline = { type: 'decline', offered } as const;
const revoke = { type: 'revoke' } as const;
const disclose = { type: 'disclose' } as const;
const suspend = { type: 'suspend', overrules: false } as const;
const resume = { type: 'resume', isAdmin: true } as const;
const supersede = { type: 'supersede', successor: 'conn_next' } as const;
const hear = (state: any, sequence?: number, reason?: any) =>
  ({ type: 'hear', notice: { state, sequence, reason } }) as const;
const acknowledge = (sequence: number) => ({ type: 'acknowledge', sequence }) as const;

const active = given(propose, accept);

describe('an offer', () => {
  it('is made once', () => {
    given()
      .when(propose)
      .gives({ type: 'ConnectionProposed', data: { connectionId, ...offered } })
      .when(propose)
      .refuses('connection_exists');
  });

  it('is accepted with its bearer in the content alone', () => {
    expect(connectionDecider.decide(given(propose).state, { ...accept, connectionId })).toEqual([
      {
        type: 'ConnectionAccepted',
        data: { connectionId, by: 'owner', ...signed },
        content: 'sealed',
      },
    ]);
    expect(active.state).toMatchObject({ status: 'active', sealedBearer: 'sealed' });
  });

  it('is recorded with its answer, if it was made on another gateway', () => {
    given().when(accept).gives('ConnectionProposed', 'ConnectionAccepted');
    given()
      .when(decline)
      .gives('ConnectionProposed', { type: 'ConnectionRevoked', data: { reason: 'declined' } });
  });

  it.each([accept, decline])('takes $type only for its own terms, while it is open', (answer) => {
    const other = { ...answer, offered: { ...offered, termsDigest: 'other' } };
    given(propose).when(other).refuses('invitation_invalid');
    active.when(answer).refuses('connection_exists', 'accepted already');
    given(propose, decline).when(answer).refuses('connection_state', 'been declined');
    given(propose, revoke).when(answer).refuses('connection_state', 'been revoked');
  });
});

it.each([revoke, disclose, suspend, resume, supersede, hear('revoked'), acknowledge(1)])(
  'cannot $type without a connection',
  (command) => given().when(command).refuses('connection_not_found', connectionId),
);

it.each([disclose, suspend, resume, supersede])('can $type only while in force', (command) => {
  given(propose).when(command).refuses('connection_state', 'not been accepted yet');
  active.and(revoke).when(command).refuses('connection_state', 'been revoked');
});

it('is revoked once, and remembers who suspended and who revoked it', () => {
  const revoked = active
    .by('ada')
    .and(suspend)
    .by('bo')
    .when(revoke)
    .gives({ type: 'ConnectionRevoked', data: { by: 'owner', reason: 'user_requested' } });
  revoked.when(revoke).givesNothing();
  expect(revoked.state).toMatchObject({
    status: 'revoked',
    holds: [],
    suspension: { actor: 'ada' },
    revocation: { actor: 'bo', time: TIME },
  });
});

it('records each disclosure of the bearer, and has none to disclose once that is erased', () => {
  active.and(disclose).when(disclose).gives('BearerDisclosed');
  active.erased().when(disclose).refuses('connection_state', 'has no bearer');
  active.erased().when(revoke).gives('ConnectionRevoked');
});

it('gives way to a renewal, unless it is suspended here', () => {
  const superseded = { type: 'ConnectionRevoked', data: { reason: 'superseded_by:conn_next' } };
  active.when(supersede).gives(superseded);
  active.and(hear('suspended', 1)).when(supersede).gives(superseded);
  active.and(suspend).when(supersede).refuses('not_permitted', 'until it is resumed');
});

describe('a suspension', () => {
  it('is made once, and lifted once', () => {
    const suspended = active.when(suspend).gives('ConnectionSuspended');
    expect(suspended.state?.status).toBe('suspended');
    suspended.when(suspend).givesNothing();
    suspended.when(resume).gives('ConnectionResumed').when(resume).givesNothing();
  });

  it("is an owner's to lift only until an admin overrules it", () => {
    const own = active.by('ada').and(suspend);
    const lift = { type: 'resume', isAdmin: false, lifts: own.state?.suspension } as const;
    own.when(lift).gives('ConnectionResumed');
    own.when({ ...lift, lifts: undefined }).refuses('not_permitted');
    const overruled = own
      .by('admin')
      .when({ ...suspend, overrules: true })
      .gives('ConnectionSuspended');
    overruled.when(lift).refuses('not_permitted', 'only an admin');
    overruled.when(resume).gives('ConnectionResumed');
  });

  it('is lifted only by the side that made it', () => {
    const both = active.and(suspend, hear('suspended', 1));
    expect(both.and(hear('active', 2)).state).toMatchObject({
      status: 'suspended',
      holds: ['owner'],
    });
    both.and(resume).when(resume).refuses('connection_state', 'only the partner');
    expect(both.and(resume, hear('active', 2)).state?.status).toBe('active');
  });
});

describe("a partner's notice", () => {
  it('counts only if it is later than the last', () => {
    const heard = active
      .when(hear('suspended', 2))
      .gives({ type: 'ConnectionSuspended', data: { by: 'partner', sequence: 2 } });
    for (const stale of [undefined, 1, 2]) heard.when(hear('active', stale)).givesNothing();
    heard.when(hear('active', 3)).gives('ConnectionResumed');
  });

  it('revokes whatever its sequence, and nothing follows that', () => {
    const revoked = active
      .and(hear('suspended', 5))
      .when(hear('revoked', 1, 'key_compromise'))
      .gives({ type: 'ConnectionRevoked', data: { by: 'partner', reason: 'key_compromise' } });
    expect(revoked.state?.revocation).toBeUndefined();
    revoked.when(hear('revoked')).givesNothing();
    revoked.when(hear('active', 9)).givesNothing();
  });

  it('can end an offer, and not suspend it', () => {
    given(propose)
      .when(hear('revoked'))
      .gives({ data: { reason: 'user_requested' } });
    given(propose).when(hear('suspended', 1)).refuses('connection_state');
  });
});

describe('what the partner has yet to hear', () => {
  const owed = ({ state }: any) => state.sequence - state.acknowledged;

  it('is acknowledged once', () => {
    const told = active.and(suspend).when(acknowledge(2)).gives('PartnerInformed');
    expect([owed(active.and(suspend)), owed(told)]).toEqual([2, 0]);
    for (const sequence of [1, 2]) told.when(acknowledge(sequence)).givesNothing();
  });

  it('includes an end only if that is news to it', () => {
    expect(owed(active.and(acknowledge(1), revoke))).toBe(1);
    expect(owed(given(decline))).toBe(1);
    expect(owed(given(propose, revoke))).toBe(0);
    expect(owed(active.and(suspend, hear('revoked')))).toBe(0);
  });
});

describe('a line', () => {
  const offer = (after: string | null) =>
    ({ type: 'offer-renewal', successor: 'conn_next', after }) as const;
  const take = { type: 'take-renewal', successor: 'conn_next' } as const;

  it('has one offer from any number of replicas', () => {
    active.when(offer(null)).gives('RenewalBegun').when(offer(null)).refuses('connection_state');
    active.and(offer(null)).when(offer('conn_next')).gives('RenewalBegun');
  });

  it.each([supersede, take])('is not brought back by $type', (renewal) => {
    active.and(suspend).when(renewal).refuses('not_permitted', 'suspended');
    active.and(revoke).when(renewal).refuses('connection_state', 'revoked');
  });

  it('goes on only in a renewal that was accepted here, whatever the partner says', () => {
    const terms = { ...offered.terms, subject: 'did:web:far' };
    const theirs = { ...offered, terms, kind: 'remote', partner: terms.subject };
    const renewing = given({ ...accept, offered: theirs }, take);
    const successorAfter = (id: string) =>
      renewing.and(hear('revoked', 2, `superseded_by:${id}`)).state?.successor;
    expect([successorAfter('conn_next'), successorAfter('conn_other')]).toEqual([
      'conn_next',
      null,
    ]);
    const twice = renewing.and({ ...take, successor: 'conn_other' });
    for (const id of ['conn_next', 'conn_other'])
      expect(twice.and(hear('revoked', 2, `superseded_by:${id}`)).state?.successor).toBe(id);
  });

  it("does not renew by itself what a partner's amendment granted back", () => {
    const auto = { type: 'set-renewal', renewal: { renew: 'auto', overlapSeconds: 0 } } as const;
    const local = { ...accept, offered: { ...offered, kind: 'local' } };
    given(local).when(auto).gives('RenewalSet');
    given({ ...local, twin: 'conn_twin' })
      .when(auto)
      .givesNothing();
  });

  it('never gives a retired bearer more time', () => {
    const retire = (overlapUntil?: string) => ({ type: 'retire', overlapUntil }) as const;
    active.and(retire()).when(retire('9999-01-01T00:00:00.000Z')).givesNothing();
    active.and(retire('9999-01-01T00:00:00.000Z')).when(retire()).gives('BearerRetired');
  });

  it('knows whether its bearer has been handed out', () => {
    const unattended = given(propose, { ...accept, unattended: true });
    const copied = [active, unattended, unattended.and(disclose)].map(
      ({ state }) => state?.isCopied,
    );
    expect(copied).toEqual([true, false, true]);
  });
});

describe('a freeze', () => {
  const [freeze, thaw] = [{ type: 'freeze' }, { type: 'thaw' }] as const;

  it('suspends what is live until the thaw', () => {
    const frozen = active.when(freeze).gives('ConnectionSuspended');
    frozen.when(freeze).givesNothing();
    frozen.when(thaw).gives('ConnectionResumed').when(thaw).givesNothing();
    given(propose).when(freeze).givesNothing();
    active.and(freeze, revoke).when(thaw).givesNothing();
  });

  it('leaves a suspension that came before it, or during it', () => {
    active.and(suspend, freeze).when(thaw).givesNothing();
    active.and(freeze).when(suspend).gives('ConnectionSuspended').when(thaw).givesNothing();
    expect(active.and(hear('suspended', 1), freeze, thaw).state?.holds).toEqual(['partner']);
  });
});

describe("a partner's key", () => {
  const terms = { ...offered.terms, subject: 'did:web:ours', audience: 'did:web:far' };
  const granted = given({
    ...accept,
    offered: { ...offered, terms, kind: 'remote', partner: terms.audience },
  });
  const see = (standing: any, now = 'did:key:new', was = signed.countersigner) =>
    ({ type: 'see-key', was, now, standing }) as const;

  it('is followed once, from the key that is trusted', () => {
    granted.when(see('vouched')).gives('PartnerKeyFollowed').when(see('vouched')).givesNothing();
  });

  it('raises one alarm if it changes unannounced, which its return ends', () => {
    const data = { agent: terms.subject, partner: terms.audience, compromised: false };
    const alarmed = granted.when(see('unannounced')).gives({ type: 'PartnerKeyChanged', data });
    alarmed.when(see('unannounced')).givesNothing();
    alarmed.when(see('vouched', 'did:key:next', 'did:key:new')).givesNothing();
    alarmed.when(see('same', signed.countersigner)).gives('PartnerKeyFollowed');
  });

  it('takes the bearer with it if it was stolen', () => {
    granted
      .when(see('compromised'))
      .gives('PartnerKeyChanged', 'BearerRetired')
      .when(see('compromised'))
      .givesNothing();
  });

  it("ends the overlap of an earlier rotation's bearer if it was stolen", () => {
    granted
      .when({ type: 'retire', overlapUntil: '2999-01-01T00:00:00.000Z' })
      .gives('BearerRetired')
      .when(see('compromised'))
      .gives('PartnerKeyChanged', 'BearerRetired');
  });
});

it("records a revocation once, even if the connection's agreement had ended it", () => {
  const agreed = { ...accept, offered: { ...offered, agreement: { name: 'team', version: 1 } } };
  const lapse = { type: 'lapse', reason: 'agreement_ended' } as const;
  given(agreed, lapse)
    .when(revoke)
    .gives({ type: 'ConnectionRevoked', data: { reason: 'user_requested' } });
  for (const ended of [
    given(agreed, lapse, revoke),
    given(agreed, supersede),
    given(accept, lapse),
  ])
    expect(connectionDecider.decide(ended.state, { ...revoke, connectionId })).toEqual([]);
});
