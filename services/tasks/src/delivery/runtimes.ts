import { credentialHeaders } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import {
  callbackKeyIdOf,
  GetRuntime,
  noticeSubjectOf,
  openSecretOf,
  type Runtime,
} from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';

/** How long a moved runtime may be missed, if the notice of its move is lost. */
const ADDRESS_TTL_MS = 5_000;

/** A hosted agent's runtime, with its secrets opened. */
export interface Hosted {
  runtime: Runtime;
  publicUrl: string;
  /** The headers that carry its own credential. A caller's token never reaches it. */
  credentials: Record<string, string>;
  /** Empty unless it is a webhook. */
  callbackKey: string;
}

/** Finds the runtimes behind hosted identities. */
@Injectable()
export class Runtimes {
  private readonly found = new LRUCache<string, Promise<Hosted | null>>({
    max: 10_000,
    ttl: ADDRESS_TTL_MS,
  });

  constructor(private readonly bus: Bus) {
    bus.onNotice(noticeSubjectOf('identity'), () => this.found.clear());
  }

  of(did: string): Promise<Hosted | null> {
    let hosted = this.found.get(did);
    if (!hosted) {
      hosted = this.find(did);
      hosted.catch(() => this.found.delete(did));
      this.found.set(did, hosted);
    }
    return hosted;
  }

  private async find(did: string): Promise<Hosted | null> {
    const { runtime, publicUrl } = await this.bus.call(GetRuntime, { did });
    if (!runtime) return null;
    const open = async (id: string, sealed: string): Promise<string> =>
      (await this.bus.call(openSecretOf('credential'), { id, sealed })).secret;
    const credential = runtime.kind === 'worker' ? undefined : runtime.credential;
    return {
      runtime,
      publicUrl,
      credentials: credential
        ? credentialHeaders(await open(did, credential.sealed), credential.header)
        : {},
      callbackKey:
        runtime.kind === 'webhook'
          ? await open(callbackKeyIdOf(did), runtime.sealedCallbackKey)
          : '',
    };
  }
}
