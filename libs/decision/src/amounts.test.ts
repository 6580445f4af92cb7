import { ARP_EXTENSION_URI } from '@handfast/arp';
import { parseExact } from '@handfast/json';
import { expect, it } from 'vitest';
import { centsOf } from './amounts.ts';
import { requestAssertedBy } from './assertions.ts';
import { Claim } from './cedar-requests.ts';

/** As it comes off the bus. */
const read = (json: string) => JSON.parse(JSON.stringify(parseExact(json)));
const claimOf = (context: string) => read(`{"action":"pay","context":${context}}`);

it.each([
  ['100.0000000000000000001', 10_001],
  ['"100.0000000000000000001"', 10_001],
  ['"0100.000000000000000000"', 10_000],
  ['99.9999999999999999999', 10_000],
  ['19.989999999999998', 1_999],
  ['1.0000000000000000001e2', 10_001],
  ['0.00100000000000000000001', 1],
  ['1e-400', 1],
  ['-1e-400', null],
  ['9007199254740993', null],
  ['1e400', null],
])('counts an amount of %s as %s cents', (amount, cents) => {
  expect(centsOf(undefined, [read(`{"amount":${amount}}`)])).toBe(cents);
});

it.each([
  ['100.0000000000000000001', 100, false],
  ['99.9999999999999999999', 100, true],
  ['0.10000000000000000001', 0.1, false],
  ['0.09999999999999999999', 0.1, true],
  ['9007199254740992', 2 ** 53, true],
  ['9007199254740993', 2 ** 53, false],
  ['1e-400', 0, false],
  ['1e400', 1e308, false],
])("finds %s within a grant's limit of %s: %s", (amount, limit, isWithin) => {
  const metadata = { [ARP_EXTENSION_URI]: claimOf(`{"amount":${amount}}`) };
  expect(requestAssertedBy({ metadata }).amount.value <= limit).toBe(isWithin);
});

it.each(['{"amount":-9007199254740993}', '{"amount":-1e-400}', '9007199254740993'])(
  'refuses a claim whose context is %s',
  (context) => {
    expect(Claim.safeParse(claimOf(context)).success).toBe(false);
  },
);
