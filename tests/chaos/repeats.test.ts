import { expect, it, onTestFinished } from 'vitest';
import { messageOf, rpc } from '../support/rpc.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';
import { sharedGateway } from '../support/shared-gateway.ts';

it('answers a crowd of repeats without trying to commit them, with or without a quota', async () => {
  const [site, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
  onTestFinished(agent.stop);
  const free = await site.pair(agent.url);
  const obligations = [{ type: 'rate_limit', params: { max: 5, window: 'hour' } }];
  const counted = await site.connect(free.callee, { obligations });
  const message = messageOf('again and again');
  const sendBoth = () =>
    Promise.all(
      [free, counted].map(
        async (to) => (await rpc(to, 'SendMessage', { message })).result?.task.id,
      ),
    );
  const ids = await sendBoth();
  expect(await sendBoth()).toEqual(ids);

  const blocker = await site.session();
  onTestFinished(() => blocker.end());
  await blocker.query('begin; select from policy.log_head for update');
  const crowd = await Promise.all(Array.from({ length: 10 }, sendBoth));
  expect(crowd).toEqual(Array(10).fill(ids));
  expect(agent.texts()).toHaveLength(2);
});
