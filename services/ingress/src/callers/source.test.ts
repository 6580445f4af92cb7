import { parseAllowList } from '@handfast/outbound';
import { describe, expect, it } from 'vitest';
import { sourceOf } from './source.ts';

const PROXIES = parseAllowList('10.0.0.1, 10.1.0.0/16');
const behind = (headers) => sourceOf('::ffff:10.0.0.1', headers, PROXIES);

describe("a request's source", () => {
  it('is the socket, in one spelling, when nothing was forwarded', () => {
    expect(behind({})).toEqual({ address: '10.0.0.1' });
    expect(sourceOf('FE80:0::1%eth0', {}, [])).toEqual({ address: 'fe80::1' });
    expect(sourceOf(undefined, {}, [])).toEqual({});
  });

  it.for([
    { 'x-forwarded-for': '192.0.2.7' },
    { forwarded: 'for=192.0.2.7' },
    { 'x-real-ip': '192.0.2.7' },
    { via: '1.1 edge' },
  ])('is never what an unnamed proxy says in %o', (headers) => {
    expect(sourceOf('10.0.0.2', headers, PROXIES)).toEqual({
      address: '10.0.0.2',
      unnamedProxy: true,
    });
  });

  it.for([
    [{ 'x-forwarded-for': '192.0.2.7' }, '192.0.2.7'],
    [{ 'x-forwarded-for': ' 192.0.2.7:4711 ,10.1.2.3,' }, '192.0.2.7'],
    [{ 'x-forwarded-for': '[2001:DB8:0::7]:443' }, '2001:db8::7'],
    [{ 'x-forwarded-for': '10.1.0.9, 10.1.2.3' }, '10.1.0.9'],
    [{ forwarded: 'proto=https;For="[2001:db8::7]:4711", for=10.1.2.3;by=x' }, '2001:db8::7'],
    [{ 'x-forwarded-for': '192.0.2.7', forwarded: 'for=192.0.2.7' }, '192.0.2.7'],
  ])('is what named proxies say in %o', ([headers, address]) => {
    expect(behind(headers)).toEqual({ address });
  });

  it.for([
    [{ 'x-forwarded-for': '10.1.0.9, 192.0.2.7' }, '192.0.2.7'],
    [{ 'x-forwarded-for': '192.0.2.7', forwarded: 'for=10.9.9.9' }, '192.0.2.7'],
    [{ 'x-forwarded-for': '192.0.2.7, unknown' }, '10.0.0.1'],
    [{ 'x-forwarded-for': '0x7f.1' }, '10.0.0.1'],
    [{ 'x-real-ip': '192.0.2.7' }, '10.0.0.1'],
    [{ 'x-forwarded-for': `192.0.2.7${', 10.1.0.9'.repeat(40)}` }, '10.1.0.9'],
  ])('stops at the last hop that can be believed in %o', ([headers, address]) => {
    expect(behind(headers)).toEqual({ address, unnamedProxy: true });
  });
});
