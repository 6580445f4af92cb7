import { expect, it } from 'vitest';
import { consoleOriginOf } from './console-address.ts';

it.each([
  [' http://127.0.0.1:8081/console/agents#x\n', 'http://127.0.0.1:8081'],
  ['localhost:8081', 'http://localhost:8081'],
  ['Admin.Acme.test/console', 'https://admin.acme.test'],
  ['javascript:alert(1)', undefined],
  ['javascript://x/%0aalert(1)', undefined],
  ['my console', undefined],
])('reads %j as the address of a console', (typed, origin) => {
  expect(consoleOriginOf(typed)).toBe(origin);
});
