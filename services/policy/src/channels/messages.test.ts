import { createHmac } from 'node:crypto';
import { expect, it } from 'vitest';
import { messageOf, requestOf } from './messages.ts';

const CONSOLE = 'https://admin.test/console';
const time = '2031-03-04T09:30:00.000Z';
const failing = (agent: string) =>
  ({ event: 'RuntimeFailing', time, facts: { agent, reason: 'down' } }) as const;
const names = new Map([['did:a', 'ada']]);

it('links one event to its own page, and several to their list', () => {
  const dataOf = (notices: any, count: number) =>
    messageOf('id', { notices, count }, names, CONSOLE).data;
  expect(dataOf([failing('did:a')], 1)).toMatchObject({
    agent: 'did:a',
    url: `${CONSOLE}/agents/ada`,
  });
  expect(dataOf([failing('did:a'), failing('did:b')], 40)).toMatchObject({
    count: 40,
    message: expect.stringMatching(/behind ada .* 40 such/),
    url: `${CONSOLE}/agents`,
    others: [{ agent: 'did:b' }],
  });
});

it.for([1, 2])('links to the page where a key is replaced, for %i keys', (count) => {
  const notice = {
    event: 'ApiKeyExpiring',
    time,
    facts: { keyId: 'key', agent: 'did:a' },
  } as const;
  expect(messageOf('id', { notices: [notice], count }, names, CONSOLE).data.url).toBe(
    `${CONSOLE}/access`,
  );
});

it('signs the id, the time of the attempt and the body', () => {
  const key = Buffer.alloc(32, 7);
  const message = messageOf('id', { notices: [failing('did:a')], count: 1 }, names, CONSOLE);
  const target = { url: 'https://hook.test', secret: `whsec_${key.toString('base64')}` };
  const { headers, body } = requestOf(message, target, new Date(1_999));
  expect(Object.keys(JSON.parse(body))).toEqual(['type', 'timestamp', 'data']);
  expect(headers).toMatchObject({
    'webhook-timestamp': '1',
    'webhook-signature': `v1,${createHmac('sha256', key).update(`id.1.${body}`).digest('base64')}`,
  });
});

it("keeps another's text from being markup in Slack", () => {
  const facts = { origin: '<!channel> *a* <https://evil.test|b> &lt;', status: 'forked' };
  const message = messageOf(
    'id',
    { notices: [{ event: 'LedgerAlarmRaised', time, facts }], count: 1 },
    names,
    CONSOLE,
  );
  const { text, mrkdwn, blocks } = JSON.parse(requestOf(message, { url: '' }, new Date()).body);
  const link = `<${CONSOLE}/audit/witnesses|Open in Handfast>`;
  expect([mrkdwn, text.match(/<.*?>/g)]).toEqual([false, [link]]);
  expect(blocks.map((block) => block.text)).toMatchObject([
    {
      type: 'plain_text',
      text: expect.stringContaining('&lt;!channel&gt; *a* &lt;https://evil.test|b&gt; &amp;lt;'),
    },
    { type: 'mrkdwn', text: link },
  ]);
});
