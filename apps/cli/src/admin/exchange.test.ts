import { ROUTES } from '@handfast/admin-api';
import { expect, it } from 'vitest';
import { UsageError } from '../usage.ts';
import { requestOf } from './exchange.ts';

it('keeps an argument within its segment of the path', () => {
  expect(requestOf(ROUTES.showAgent, { agent: 'did:web:a%3A80/b?c#d' })).toEqual({
    method: 'GET',
    path: '/v1/agents/did%3Aweb%3Aa%253A80%2Fb%3Fc%23d',
  });
});

it('sends the other arguments of a GET in the query', () => {
  expect(requestOf(ROUTES.listRecords, { connection: 'a&b', kind: undefined }).path).toBe(
    '/v1/audit/records?limit=50&connection=a%26b',
  );
});

it('sends the other arguments of a POST in the body', () => {
  expect(requestOf(ROUTES.refreshAgent, { agent: ' ada ', upstream: 'http://a' })).toEqual({
    method: 'POST',
    path: '/v1/agents/ada/refresh',
    body: '{"upstream":"http://a"}',
  });
});

it('takes an argument that the route refuses as wrong usage', () => {
  expect(() => requestOf(ROUTES.addAgent, { name: 'two words' })).toThrow(UsageError);
});
