import { DIDCOMM_PROTOCOL, requestBodyOf } from '@handfast/arp';
import type { Turn } from '@handfast/contracts';
import { type Briefs, turnIdOf } from '../runtimes/briefs.ts';
import type { Driver, Job } from '../drivers/driver.ts';
import { Ended } from '../drivers/endings.ts';
import { notCarried, refusedByPeer } from '../drivers/peer-endings.ts';
import type { Envelopes } from './envelopes.ts';

/** Posts a signed request. Its response comes in an envelope of its own, to any replica. */
export class DidcommDriver implements Driver {
  readonly idempotent = false;

  constructor(
    private readonly envelopes: Envelopes,
    private readonly briefs: Briefs,
    private readonly connectionId: string,
  ) {}

  async send(job: Job, turn: Turn): Promise<void> {
    const { access, remote } = job.task;
    const { caller, callee } = access;
    const envelope = await job.throughOutages(async () => {
      const body = requestBodyOf({ ...turn.message, taskId: remote?.taskId });
      if (!body)
        throw new Ended(notCarried('DIDComm carries text, and one object beside a typed action.'));
      return this.envelopes.address(callee, {
        id: job.task.decisionId,
        type: `${DIDCOMM_PROTOCOL}/request`,
        from: caller,
        // A thread for each turn, so that calls in one context cannot take each other's responses.
        thid: turnIdOf(job.task),
        pthid: remote?.contextId ?? (await this.briefs.contexts.forRuntime(job.task)),
        body: { ...body, connection_id: this.connectionId },
      });
    });
    const { status, decision, reason, error } = await this.envelopes.post(
      envelope,
      job.permit,
      job.leftMs,
    );
    if (decision === 'deny') throw new Ended(refusedByPeer(reason ?? 'policy_denied'));
    if (status === 400 && error) throw new Ended(refusedByPeer(error));
    await job.hear(status < 300 ? { updates: [] } : { invalid: `It answered HTTP ${status}.` });
  }

  async trace(): Promise<'unknown'> {
    return 'unknown';
  }

  async follow(job: Job): Promise<void> {
    while (job.isOpen) await job.rest(job.leftMs);
  }

  /** ARP has no message for this. */
  async cancel(): Promise<void> {}
}
