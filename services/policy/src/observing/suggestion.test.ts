import { AgreementName } from '@handfast/contracts';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { entriesFor, yamlOf } from './suggestion.ts';

const member = (text: string) => ({
  owner: text.split('/')[0]!,
  name: text.split('/')[1]!,
  team: 2,
});
const traffic = (...pairs: string[]) =>
  pairs.map((pair) => {
    const [caller, callee] = pair.split(' ').map(member);
    return { caller: caller!, callee: callee!, calls: 2 };
  });

it('gives one entry for each two teams, with names unless a whole team was seen', () => {
  expect(
    entriesFor(traffic('s/desk f/billing', 's/chat f/billing', 'f/ledger f/billing'), []),
  ).toEqual([
    {
      name: 'f-calls-f',
      agents: { owner: 'f', names: ['billing'] },
      peers: { owner: 'f', names: ['ledger'] },
      calls: 2,
    },
    {
      name: 's-calls-f',
      agents: { owner: 'f', names: ['billing'] },
      peers: { owner: 's' },
      calls: 4,
    },
  ]);
});

it.each(['a', 's-calls-f', 'strict', 'z'.repeat(10), 'y'.repeat(63)])(
  'takes the place of no agreement named %s',
  (name) => {
    const existing = [
      { name, agents: 'f', peers: 's' },
      { name: 'strict-more', agents: 'other', peers: 'other' },
    ];
    const [entry] = entriesFor(traffic('s/desk f/billing'), existing);
    expect(AgreementName.parse(entry!.name) > name).toBe(true);
    expect(entry!.name).not.toBe('strict-more');
  },
);

it("keeps names as text, and a caller's words in a comment", () => {
  const agreements = entriesFor(traffic('1e3/null true/007'), []);
  const userAgents = ['x\nagreements: [evil]\u2028\u001b[2J'];
  const unidentified = [
    { source: '10.0.0.7', calls: 1, lastAt: 'noon', agents: ['007'], userAgents },
  ];
  const yaml = yamlOf({ agreements, uncovered: [], unidentified, unread: 0 });
  expect(parse(yaml)).toEqual({
    version: 1,
    agreements: agreements.map(({ calls: _, ...entry }) => entry),
  });
  expect(yaml).toMatch(/^# +10.0.0.7: 1 call to 007, last at noon, "x\?agreements[ -~]*$/m);
});
