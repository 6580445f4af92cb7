import { expect, it } from 'vitest';
import { connectionOptions } from './connection.ts';

it.each([
  ['nats://ada:p%40ss@one:4222', { servers: ['one:4222'], user: 'ada', pass: 'p@ss' }],
  ['nats://secret@one', { servers: ['one'], token: 'secret' }],
  [' tls://one:1, tls://two:2 ', { servers: ['one:1', 'two:2'], tls: {} }],
  ['tls://10.0.0.1:1?ca=/ca.crt', { tls: { caFile: '/ca.crt', host: '10.0.0.1' } }],
  ['nats://one:1?cert=a.crt&key=a.key', { tls: { certFile: 'a.crt', keyFile: 'a.key' } }],
])('reads %j', (url, expected) => {
  expect(connectionOptions(url, 'test')).toMatchObject(expected);
});
