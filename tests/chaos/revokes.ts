import { setTimeout as delay } from 'node:timers/promises';
import { selfSigned } from '@handfast/testing/certificates';
import { uniqueName } from '../support/admin.ts';
import { messageOf, send } from '../support/rpc.ts';
import { startSlowTls } from '../support/slow-tls.ts';
import { startStallingAgent } from '../support/stalling-agent.ts';
import { crowdOf } from './crowd.ts';
import type { Fault } from './fault.ts';
import { patiently, retried, until } from '../support/until.ts';

const RUNNING = 4_000;
const WAVE = 100;
/** How long running work may outlast a revoke. */
const END_WITHIN_MS = 1_000;

export const revokeInHandshake: Fault = {
  name: 'revoke in a TLS handshake',
  async inflict({ site, load }) {
    const certificate = await selfSigned(site.folder);
    const agent = await startSlowTls(certificate);
    try {
      const { name } = await retried(() =>
        site.api('/v1/agents', {
          name: uniqueName('slow'),
          upstream: agent.url,
          ca: certificate.cert,
        }),
      );
      const doomed = await retried(() => site.connect(name));
      agent.hold();
      await send(doomed, 'held back', { returnImmediately: true });
      await until('the handshake is held', agent.isHolding);
      await load.revoke(doomed);
      await agent.release();
      return { harm: { lateMessages: agent.posts.length } };
    } finally {
      await agent.stop();
    }
  },
};

const revokeRunning = (kind: string, method: string): Fault => ({
  name: `revoke ${RUNNING} ${kind}`,
  async inflict({ site, load }) {
    const agent = await startStallingAgent();
    const doomed = await retried(() => site.pair(agent.url));
    const crowd = crowdOf(site, doomed);
    try {
      for (let sent = 0; sent < RUNNING;) {
        do void crowd.call(method, { message: messageOf(uniqueName(`stall ${sent}`)) });
        while (++sent % WAVE > 0);
        await until('the agent has the calls', () => agent.counts.held === sent);
      }
      if (agent.hangUps.length > 0) site.surprises.push(`${agent.hangUps.length} ended unasked.`);

      await load.revoke(doomed);
      const returnedAt = performance.now();
      await delay(END_WITHIN_MS);
      await patiently(() => agent.hangUps.length === RUNNING);
      const after = agent.hangUps.map((at) => Math.round(at - returnedAt));
      const openCalls = RUNNING - after.filter((ms) => ms <= END_WITHIN_MS).length;
      const note = `the last was hung up on ${after.at(-1)} ms after the revoke returned`;
      return { harm: { openCalls }, note, mend: () => crowd.leave().finally(agent.stop) };
    } catch (error) {
      await Promise.all([crowd.leave(), agent.stop()]);
      throw error;
    }
  },
});

export const revokeSends = revokeRunning('blocking sends', 'SendMessage');
export const revokeStreams = revokeRunning('streams', 'SendStreamingMessage');
