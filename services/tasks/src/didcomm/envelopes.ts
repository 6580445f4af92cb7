import { jsonIn } from '@handfast/a2a';
import { didcommEndpointOf, type DidcommMessage, ENVELOPE_TYPE, isLoopback } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { ResolveDid, SignEnvelope } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Permit } from '@handfast/outbound';
import { RemoteClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Ended } from '../drivers/endings.ts';
import { KEY_NOT_HELD, notCarried } from '../drivers/peer-endings.ts';

const POST_TIMEOUT_MS = 10_000;
const MAX_RECEIPT_BYTES = 64 * 1024;

export interface Addressed {
  url: string;
  body: string;
}

/** What either kind of the reference ARP's receivers answers. */
const Receipt = z
  .object({
    decision: z.string(),
    reason: z.string().nullable(),
    error: z.union([z.string(), z.object({ code: z.string() }).transform(({ code }) => code)]),
  })
  .partial();
export type Receipt = z.infer<typeof Receipt> & { status: number };

/** Sends ARP messages, signed by a hosted agent, to the endpoint in the recipient's DID document. */
@Injectable()
export class Envelopes {
  constructor(
    private readonly client: RemoteClient,
    private readonly bus: Bus,
  ) {}

  /** Throws `Ended` if the message can never be sent. */
  async address(to: string, message: Omit<DidcommMessage, 'to'>): Promise<Addressed> {
    const { document, failure } = await this.bus.call(ResolveDid, { did: to });
    if (failure?.retryable) throw new HandfastError('upstream_unreachable', failure.message);
    const url = document && URL.parse(didcommEndpointOf(document) ?? '');
    if (!url || !(url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url))))
      throw new Ended(notCarried('The peer publishes no https DIDComm endpoint.'));
    const dated = { ...message, to: [to], created_time: Math.floor(Date.now() / 1000) };
    const { jws } = await this.bus.call(SignEnvelope, dated);
    if (!jws) throw new Ended(KEY_NOT_HELD);
    return { url: url.href, body: jws };
  }

  async post(envelope: Addressed, permit: Permit, timeoutMs = POST_TIMEOUT_MS): Promise<Receipt> {
    const { status, body } = await this.client.request({
      ...envelope,
      method: 'POST',
      headers: { 'content-type': ENVELOPE_TYPE },
      permit,
      timeoutMs,
      maxBytes: MAX_RECEIPT_BYTES,
    });
    // DIDComm itself asks for no more than the status.
    return { ...Receipt.safeParse(jsonIn(body)).data, status };
  }
}
