import { randomUUID } from 'node:crypto';
import type { Turn } from '@handfast/contracts';
import { messageOf } from '@handfast/errors';
import { stringifyJson } from '@handfast/json';
import type { OutboundResponse } from '@handfast/outbound';
import { parseResponse, statusOfResponse } from '@handfast/contracts/runtime';
import { type Briefs, turnIdOf } from '../briefs.ts';
import type { Driver, Job } from '../../drivers/driver.ts';
import { CREDENTIAL_REFUSED, Ended } from '../../drivers/endings.ts';
import type { Report } from '../../drivers/reports.ts';
import type { Hosted } from '../runtimes.ts';
import { callbackTokenOf } from './callback-token.ts';

function reportOf({ status: code, headers, body }: OutboundResponse): Report {
  if (code === 202) return { updates: [] };
  if (code === 401 || code === 403) throw new Ended(CREDENTIAL_REFUSED);
  if (code >= 300) return { invalid: `It answered HTTP ${code}.` };
  try {
    const status = statusOfResponse(parseResponse(body, headers['content-type']), randomUUID());
    return { updates: [{ statusUpdate: { status } }] };
  } catch (error) {
    return { invalid: messageOf(error) };
  }
}

/** Posts an ARP request message. The answer is the response, or comes to any replica later. */
export class WebhookDriver implements Driver {
  readonly idempotent: boolean;

  constructor(
    private readonly hosted: Hosted & { runtime: { url: string } },
    private readonly briefs: Briefs,
    private readonly maxBytes: number,
  ) {
    this.idempotent = hosted.runtime.idempotent;
  }

  async send(job: Job, turn: Turn): Promise<void> {
    const { hosted, briefs, maxBytes } = this;
    const [request, headers] = await job.throughOutages(() =>
      Promise.all([briefs.arpRequest(job.task, turn), briefs.headers(job.task, hosted)]),
    );
    const turnId = turnIdOf(job.task);
    request.body.callback = {
      url: `${hosted.publicUrl}/callbacks/${turnId}`,
      token: callbackTokenOf(hosted.callbackKey, turnId),
    };
    const body = stringifyJson(request);
    const response = await hosted.link.request({
      url: hosted.runtime.url,
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body,
      maxBytes,
      timeoutMs: job.leftMs,
      signal: job.signal,
      permit: job.permit,
      weigh: job.weigh,
    });
    await job.hear(reportOf(response));
  }

  async trace(): Promise<'unknown'> {
    return 'unknown';
  }

  async follow(job: Job): Promise<void> {
    while (job.isOpen) await job.rest(job.leftMs);
  }

  /** ARP has no message for this, and a webhook would take any message for a request. */
  async cancel(): Promise<void> {}
}
