import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { messageOf } from '../support/rpc.ts';
import { startStallingAgent } from '../support/stalling-agent.ts';
import { retried } from '../support/until.ts';
import { crowdOf } from './crowd.ts';
import type { Fault } from './fault.ts';

const LOOPS = 1_000;
const CALLS_IN_A_LOOP = 3;
/** Between them, more than twice what both ingress replicas may hold. */
const UPLOADS = 60;
const UPLOAD_BYTES = 9e6;

/** One connection calls as fast as it can, while strangers begin uploads that they never finish. */
export const heavyNeighbour: Fault = {
  name: 'add a heavy neighbour',
  async inflict({ site, load }) {
    const agent = await startStallingAgent();
    const heavy = await retried(() => site.pair(agent.url));
    const [callers, strangers] = [crowdOf(site, heavy), crowdOf(site, { baseUrl: heavy.baseUrl })];
    const from = load.exchanges.length;

    const upload = Buffer.alloc(UPLOAD_BYTES, ' ');
    for (let count = 0; count < UPLOADS; count += 1) {
      const body = new PassThrough();
      body.write(upload);
      void strangers.post(body);
    }
    let served = 0;
    const loops = Array.from({ length: LOOPS }, async () => {
      for (let count = 0; count < CALLS_IN_A_LOOP; count += 1) {
        const message = messageOf(`quick ${randomUUID()}`);
        if ((await callers.call('SendMessage', { message })) === 200) served += 1;
      }
    });
    await Promise.all(loops);
    await Promise.all([callers.leave(), strangers.leave(), agent.stop()]);

    if (served === 0) site.surprises.push('The heavy neighbour was never served.');
    const othersRefused = load.exchanges.slice(from).flatMap(({ failures }) => failures).length;
    const note = `${served} of its ${LOOPS * CALLS_IN_A_LOOP} calls were served`;
    return { harm: { othersRefused }, note };
  },
};
