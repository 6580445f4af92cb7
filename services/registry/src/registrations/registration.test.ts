import type { RegistrationStatus, TransitionDetails } from '@handfast/arpa';
import { specify } from '@handfast/testing/deciders';
import { describe, expect, it } from 'vitest';
import { registrationDecider } from './registration.ts';

const given = specify(registrationDecider);
const agent: any = { agentId: 'urn:a', did: null, name: 'ada', controller: 'key_1', hosted: false };
const card = (publicationId: string, more = {}): any => ({
  publicationId,
  cardDigest: publicationId,
  disclosureClass: 'public',
  provenance: 'supplied',
  ...more,
});
const register = { type: 'Register', agent } as const;
const publish = (publication: any, more = {}) =>
  ({ type: 'Publish', publication, requiredExtensions: [], replaces: undefined, ...more }) as any;
const withdraw = (publication: any) => ({ type: 'Withdraw', publication }) as const;
const transfer = (controller: string) => ({ type: 'Transfer', controller }) as const;
const move = (to: RegistrationStatus, details: TransitionDetails = {}) =>
  ({ type: 'Move', to, details }) as const;
const step = (from: string, to: string) => ({ type: 'AgentStatusChanged', data: { from, to } });

it('registers an agent once, as active unless it is told otherwise', () => {
  given()
    .when(register)
    .gives({ type: 'AgentRegistered', data: agent })
    .when(register)
    .givesNothing();
  expect(given(register).state?.status).toBe('active');
  const provisioned = { ...register, agent: { ...agent, status: 'provisioned' } };
  expect(given(provisioned).state?.status).toBe('provisioned');
});

it.each([publish(card('1')), withdraw(card('1')), transfer('key_2'), move('suspended')])(
  'refuses $type for an agent that is not registered',
  (command) => given().when(command).refuses('agent_not_found'),
);

describe('pruning', () => {
  const prune = (pruned: boolean) => ({ type: 'Prune', pruned }) as const;
  const pruned = given(register, prune(true));

  it('suspends an active agent until it returns', () => {
    given(register)
      .when(prune(true))
      .gives(step('active', 'suspended'))
      .when(prune(true))
      .givesNothing();
    pruned.when(prune(false)).gives(step('suspended', 'active')).when(prune(false)).givesNothing();
  });

  it.each(['suspended', 'restricted', 'quarantined'] as const)(
    'leaves an agent %s by an operator',
    (to) => {
      for (const wanted of [true, false])
        given(register, move(to)).when(prune(wanted)).refuses('transition_invalid', to);
    },
  );

  it('gives way to an operator who suspends it too', () => {
    const taken = pruned.when(move('suspended')).gives(step('suspended', 'suspended'));
    taken.when(prune(false)).refuses('transition_invalid');
    taken.when(move('suspended')).givesNothing();
  });
});

describe('a card', () => {
  const published = given(register, publish(card('1')));

  it('registers its agent, if that is new', () => {
    given()
      .when(publish(card('1'), { agent }))
      .gives('AgentRegistered', 'CardPublished');
    given(register)
      .when(publish(card('1'), { agent }))
      .gives('CardPublished');
  });

  it('replaces only the one with which it was compared', () => {
    published.when(publish(card('2'))).refuses('version_conflict');
    published
      .when(publish(card('2'), { replaces: '1' }))
      .gives({ data: { publication: card('2') } })
      .when(publish(card('3'), { replaces: '1' }))
      .refuses('version_conflict');
  });

  it('is not published again while nothing about it differs', () => {
    const again = (more = {}) =>
      publish(card('2', { cardDigest: '1', ...more }), { replaces: '1' });
    published.when(again()).givesNothing();
    published.when(again({ agentCardUri: 'https://moved.test' })).gives('CardPublished');
  });

  it('has a slot for each class, and for each tenant', () => {
    const ofTenant = (tenant: string) =>
      card(tenant, { disclosureClass: 'tenant-specific', tenant });
    const { state } = published.and(publish(ofTenant('a')), publish(ofTenant('b')));
    expect([...state!.current.values()]).toEqual([card('1'), ofTenant('a'), ofTenant('b')]);
  });

  it("is a publisher's to publish only while the agent is its own", () => {
    const own = publish(card('1'), { onlyFor: 'key_1' });
    given(register).when(own).gives('CardPublished');
    const transferred = given(register)
      .when(transfer('key_2'))
      .gives({ type: 'AgentTransferred', data: { controller: 'key_2' } });
    transferred.when(own).refuses('agent_exists');
    transferred.when(transfer('key_2')).givesNothing();
  });

  it("only supplements a hosted agent's own", () => {
    const hosted = given({ ...register, agent: { ...agent, hosted: true } });
    hosted.when(publish(card('1'))).gives({ data: { supplementary: true } });
    hosted
      .when(publish(card('1', { provenance: 'hosted' })))
      .gives({ data: { supplementary: undefined } });
  });

  it.each(['revoked', 'retired'] as const)('is observed, but not taken, once %s', (status) => {
    const over = given(register, move(status));
    for (const provenance of ['supplied', 'fetched'])
      over
        .when(publish(card('1', { provenance })))
        .refuses('transition_invalid', 'never used again');
    over.when(publish(card('1', { provenance: 'peer' }))).gives('CardPublished');
  });

  it('is withdrawn once, and not after it was replaced', () => {
    published
      .when(withdraw(card('1')))
      .gives({ type: 'PublicationWithdrawn', data: { publicationId: '1', slot: 'public' } })
      .when(withdraw(card('1')))
      .givesNothing();
    published
      .and(publish(card('2'), { replaces: '1' }))
      .when(withdraw(card('1')))
      .refuses('version_conflict', 'replaced by 2');
  });
});

describe('a change of status', () => {
  it('is recorded once, with its details', () => {
    given(register)
      .when(move('suspended', { reasonCode: 'key_leaked' }))
      .gives({ data: { from: 'active', to: 'suspended', reasonCode: 'key_leaked' } })
      .when(move('suspended'))
      .givesNothing();
  });

  it('passes through the states that lie on the way', () => {
    given(register)
      .when(move('revoked'))
      .gives(step('active', 'suspended'), step('suspended', 'revoked'));
  });

  it('is refused if there is no way', () => {
    given(register, move('retired'))
      .when(move('active'))
      .refuses('transition_invalid', 'ada is retired');
  });

  it.each([
    ['active', 'superseded', 'a successor', { successor: 'urn:b' }],
    ['revoked', 'active', 'the ruling', { basis: 'Appeal 4' }],
    ['quarantined', 'restricted', 'its recovery', { basis: 'Audit 9' }],
  ] as const)('from %s to %s needs %s', (from, to, need, details) => {
    given(register, move(from)).when(move(to)).refuses('transition_invalid', need);
    given(register, move(from)).when(move(to, details)).gives(step(from, to));
  });

  it('has restrictions only if it restricts, and is made again when they differ', () => {
    const restrict = (...restrictions: string[]) => move('restricted', { restrictions });
    given(register)
      .when(move('suspended', { restrictions: ['pay'] }))
      .refuses('invalid_request');
    given(register, restrict('pay')).when(restrict('pay')).givesNothing();
    given(register, restrict('pay'))
      .when(restrict('order'))
      .gives(step('restricted', 'restricted'));
  });
});

describe('a freeze', () => {
  const [freeze, thaw] = [true, false].map((frozen) => ({ type: 'Freeze', frozen }) as const);

  it.each([
    move('active'),
    move('restricted', { restrictions: ['inbound-only'] }),
    move('suspended'),
    move('quarantined'),
    { type: 'Prune', pruned: true } as const,
  ])('stops an agent, and its thaw leaves it as after %o', (earlier) => {
    const before = given(register, earlier);
    expect(before.and(freeze, freeze).state?.status).toMatch(/suspended|quarantined/);
    expect(before.and(freeze, freeze, thaw).state).toEqual(before.state);
  });

  it('gives way to an operator, and not to a file that lists the agent again', () => {
    given(register, freeze, move('suspended')).when(thaw).givesNothing();
    given(register, { type: 'Prune', pruned: true }, freeze)
      .when({ type: 'Prune', pruned: false })
      .refuses('transition_invalid');
  });
});
