import { describe, expect, it } from 'vitest';
import { brokenIn, compare, type Harm, type Observed } from './compare.ts';
import { timeToResume, upToCalm } from './resumption.ts';

const LIMITS = { resumeWithinMs: 10_000, copies: 3 };

/** One call that completed, and one on a connection that was then revoked. */
const sound = (): Observed => ({
  calls: [
    {
      text: 'one',
      connectionId: 'live',
      told: [
        { id: 't1', state: 'WORKING' },
        { id: 't1', state: 'COMPLETED', reply: 'echo: one' },
      ],
      refused: false,
    },
    { text: 'two', connectionId: 'gone', told: [{ id: 't2', state: 'WORKING' }], refused: true },
  ],
  readable: [{ id: 't1', state: 'COMPLETED', reply: 'echo: one' }],
  delivered: ['one', 'two'],
  claims: [
    { taskId: 't1', connectionId: 'live', at: 200 },
    { taskId: 't2', connectionId: 'gone', at: 100 },
  ],
  revokes: [{ connectionId: 'gone', returnedAt: 100 }],
  ledger: {
    allows: [
      { text: 'one', taskId: 't1' },
      { text: 'two', taskId: 't2' },
    ],
    outcomes: [
      { taskId: 't1', state: 'COMPLETED', reason: null },
      { taskId: 't2', state: 'CANCELED', reason: 'connection_revoked' },
    ],
    verifies: true,
    decisions: 3,
    reproduced: 3,
  },
  taps: [{ log: 'tasks', logged: ['a', 'b'], tapped: ['a', 'b'], copies: 3 }],
  faults: [{ name: 'kill tasks', resumeMs: 10_000 }],
  surprises: [],
});

const harmed = (harm: Harm) => (observed: Observed) => (observed.faults[0].harm = harm);

const SPOILERS: [string, (observed: Observed) => unknown][] = [
  ['No acknowledged task is lost', ({ readable }) => readable.pop()],
  ['No acknowledged task is lost', ({ claims }) => claims.pop()],
  ['Every task ends', ({ ledger }) => ledger.outcomes.pop()],
  ['No task ends twice', ({ ledger: { outcomes } }) => outcomes.push(outcomes[0])],
  ['An outcome that a caller was told stands', ({ readable }) => (readable[0].reply = 'other')],
  ['An outcome that a caller was told stands', ({ ledger }) => (ledger.outcomes[0].state = 'x')],
  ["A completed task has the agent's answer", ({ delivered }) => delivered.shift()],
  [
    "A completed task has the agent's answer",
    ({ calls, readable }) => (calls[0].told[1].reply = readable[0].reply = 'echo: two'),
  ],
  ['No delivery lacks a record', ({ ledger }) => ledger.allows.pop()],
  ['No message is delivered twice', ({ delivered }) => delivered.push('one')],
  ['No message is allowed twice', ({ ledger: { allows } }) => allows.push(allows[0])],
  ['No delivery is claimed after a revoke returned', ({ claims }) => (claims[1].at += 1)],
  ['No message arrives after a revoke returned', harmed({ lateMessages: 1 })],
  ['Running calls end within a second of a revoke', harmed({ openCalls: 1 })],
  ['Nobody else is refused for a heavy neighbour', harmed({ othersRefused: 1 })],
  ['An outage is never a denial', ({ calls }) => (calls[0].refused = true)],
  [
    'A task fails only where its outcome is unknown',
    ({ ledger }) => Object.assign(ledger.outcomes[1], { state: 'FAILED', reason: 'no_runtime' }),
  ],
  ['The export verifies', ({ ledger }) => (ledger.verifies = false)],
  ['The export replays', ({ ledger }) => (ledger.reproduced -= 1)],
  ['Each tap holds its log, on every node', ({ taps }) => taps[0].tapped.reverse()],
  ['Each tap holds its log, on every node', ({ taps }) => (taps[0].copies = 2)],
  ['Service resumes in time', ({ faults }) => (faults[0].resumeMs = 10_001)],
  ['Service resumes in time', ({ faults }) => (faults[0].resumeMs = null)],
  ['Nothing else goes wrong', ({ surprises }) => surprises.push('tasks-1 ended with status 1')],
];

describe('the comparison', () => {
  it('passes a sound run, and every check has a way to fail below', () => {
    const checks = compare(sound(), LIMITS);
    expect(brokenIn(checks)).toEqual({});
    expect(new Set(SPOILERS.map(([check]) => check))).toEqual(new Set(Object.keys(checks)));
  });

  it.each(SPOILERS)('can fail "%s", and that alone', (check, spoil) => {
    const observed = sound();
    spoil(observed);
    expect(Object.keys(brokenIn(compare(observed, LIMITS)))).toEqual([check]);
  });
});

describe('resumption', () => {
  const exchange = (startedAt: number, endedAt?: number, failures: string[] = [], workMs = 0) => ({
    startedAt,
    endedAt,
    failures,
    workMs,
  });
  const [retried, quick] = [exchange(200, 700, ['503']), exchange(300, 310)];

  it('needs a run without failures after the fault, and an end to all before it', () => {
    expect(upToCalm([quick, retried, quick, quick, quick], 100, 2)).toHaveLength(4);
    expect(upToCalm([quick, retried, quick], 100, 2)).toBeUndefined();
    expect(upToCalm([quick, quick], 300, 2)).toBeUndefined();
    expect(upToCalm([exchange(50), quick, quick], 100, 2)).toBeUndefined();
  });

  it("counts failures and long waits, but not the agent's own time", () => {
    expect(timeToResume([quick, exchange(0, 1_400, [], 500)], 100)).toBe(0);
    expect(timeToResume([retried, quick], 100)).toBe(600);
    expect(timeToResume([exchange(0, 6_000), retried], 100)).toBe(5_900);
    expect(timeToResume([retried, quick])).toBe(500);
  });
});
