import { decodeReply, encodeCall, type OutboundCall, parseJson, type Reply } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import { GetRuntime, noticeSubjectOf, type Runtime } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { RuntimeClient, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Settings } from '../settings.ts';

/** How long a moved runtime may be missed, if the notice of its move is lost. */
const ADDRESS_TTL_MS = 5_000;

/** Finds and calls the A2A agents behind hosted identities. A caller's token never reaches them. */
@Injectable()
export class Runtimes {
  private readonly addresses = new LRUCache<string, Promise<Runtime | null>>({
    max: 10_000,
    ttl: ADDRESS_TTL_MS,
  });

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly client: RuntimeClient,
    private readonly bus: Bus,
  ) {
    bus.onNotice(noticeSubjectOf('identity'), () => this.addresses.clear());
  }

  of(did: string): Promise<Runtime | null> {
    let found = this.addresses.get(did);
    if (!found) {
      found = this.bus.call(GetRuntime, { did }).then(({ runtime }) => runtime);
      found.catch(() => this.addresses.delete(did));
      this.addresses.set(did, found);
    }
    return found;
  }

  async call(
    runtime: Runtime,
    call: OutboundCall,
    { extensions, ...limits }: { timeoutMs: number; signal?: AbortSignal; extensions?: string[] },
  ): Promise<Reply> {
    if (runtime.kind !== 'a2a') return { invalid: 'It does not speak A2A.' };
    const { status, body } = await this.client.request({
      url: runtime.url,
      method: 'POST',
      ...encodeCall(call, runtime, extensions),
      maxBytes: this.settings.HANDFAST_MAX_REPLY_SIZE,
      ...limits,
    });
    try {
      return decodeReply(parseJson(body));
    } catch (cause) {
      const problem =
        status === 200 && cause instanceof HandfastError
          ? cause.message
          : `It answered HTTP ${status}.`;
      return { invalid: problem };
    }
  }
}
