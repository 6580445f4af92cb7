import { describe, expect, it } from 'vitest';
import { canonicalRange, isAllowed, parseAllowList } from './addresses.ts';

describe('isAllowed', () => {
  it.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8'])('takes %s', (ip) => {
    expect(isAllowed(ip, [])).toBe(true);
  });

  it.each([
    ['127.9.9.9', 'loopback'],
    ['::1', 'loopback'],
    ['::ffff:7f00:1', 'loopback'],
    ['10.0.0.1', 'private'],
    ['172.31.255.255', 'private'],
    ['192.168.0.1', 'private'],
    ['100.64.0.1', 'private'],
    ['fd12::1', 'private'],
  ])('takes %s only if %s is allowed', (ip, name) => {
    const other = name === 'private' ? 'loopback' : 'private';
    const verdicts = ['', other, name].map((list) => isAllowed(ip, parseAllowList(list)));
    expect(verdicts).toEqual([false, false, true]);
  });

  it.each([
    '0.0.0.0',
    '169.254.169.254',
    '::ffff:169.254.169.254',
    '198.18.0.1',
    '224.0.0.1',
    '255.255.255.255',
    '::',
    'fe80::1',
    'fe80::1%br-lan',
    'ff02::1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
    '2001::1',
    '0x7f.1',
    'name.test',
  ])('refuses %s under both named ranges', (ip) => {
    expect(isAllowed(ip, parseAllowList('loopback,private'))).toBe(false);
  });
});

describe('parseAllowList', () => {
  it('reads names, addresses and ranges, however they are spaced', () => {
    const list = parseAllowList(' Loopback,, 10.1.0.0/16\r\n192.168.0.7 FD00::/8, ');
    const allowed = (ips) => ips.filter((ip) => isAllowed(ip, list));
    expect(allowed(['::1', '10.1.2.3', '192.168.0.7', 'fd00::1'])).toHaveLength(4);
    expect(allowed(['10.2.0.0', '192.168.0.8'])).toEqual([]);
  });

  it.each(['all', 'name.test', '10/8', '010.0.0.0/8', '10.0.0.0/33', '10.0.0.0/'])(
    'refuses a list that holds %s',
    (entry) => {
      expect(parseAllowList(`loopback,${entry}`)).toBeUndefined();
    },
  );
});

it.each([
  ['192.0.2.9/24', '192.0.2.9/24'],
  ['2001:DB8:0::/32', '2001:db8::/32'],
  ['::ffff:192.0.2.0/120', '192.0.2.0/24'],
  ['192.0.2.0/33', undefined],
  ['192.0.2.0/24,10.0.0.0/8', undefined],
  ['private', undefined],
])('spells the range %s as %s', (text, range) => {
  expect(canonicalRange(text)).toBe(range);
});
