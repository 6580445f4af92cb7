import { LOGS } from '@handfast/contracts';
import { natsWith } from '@handfast/testing/nats';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { expect, it } from 'vitest';
import { examine } from './findings.ts';
import { checkTaps } from './taps.ts';

it('fails a JetStream that has room for some of the taps, and leaves no stream in it', async () => {
  const { url } = await natsWith({ jetstream: { store_dir: '.', max_file_store: 3 * 2 ** 20 } });
  const nats = await connect({ servers: url });
  const examineWith = (HANDFAST_TAP_SIZE, HANDFAST_TAP_REPLICAS = 1) =>
    examine('nats', (report) =>
      checkTaps(nats, LOGS, { HANDFAST_TAP_SIZE, HANDFAST_TAP_REPLICAS }, report),
    );

  expect(await examineWith(2 ** 20)).toMatchObject([
    { status: 'fail', detail: expect.stringContaining('insufficient storage') },
  ]);
  expect(await examineWith(2 ** 10, 3)).toMatchObject([{ status: 'fail' }]);
  expect(await examineWith(2 ** 19)).toMatchObject([{ status: 'pass' }]);
  expect(await (await jetstreamManager(nats)).streams.names().next()).toEqual([]);
  await nats.close();
});
