import { linkSettingsOf } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import {
  callbackKeyIdOf,
  GetRuntime,
  noticeSubjectOf,
  openSecretOf,
  type Runtime,
} from '@handfast/contracts';
import type { Link } from '@handfast/outbound';
import { openReach, RuntimeClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';

/** How long a moved runtime may be missed, if the notice of its move is lost. */
const ADDRESS_TTL_MS = 5_000;

/** A hosted agent's runtime, with its secrets opened. */
export interface Hosted {
  runtime: Runtime;
  publicUrl: string;
  /** Presents its own credential. A caller's token never reaches it. */
  link: Link;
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

  constructor(
    private readonly bus: Bus,
    private readonly client: RuntimeClient,
  ) {
    bus.onNotice(noticeSubjectOf('identity'), () => this.found.clear());
  }

  /** With `at`, the runtime as it last was at that endpoint. */
  of(did: string, at?: string): Promise<Hosted | null> {
    const key = at ? `${did} ${at}` : did;
    let hosted = this.found.get(key);
    if (!hosted) {
      hosted = this.find(did, at);
      hosted.catch(() => this.found.delete(key));
      this.found.set(key, hosted);
    }
    return hosted;
  }

  private async find(did: string, at: string | undefined): Promise<Hosted | null> {
    const { runtime, publicUrl } = await this.bus.call(GetRuntime, { did, at });
    // An earlier release of identity answers with the present runtime, whose secret is not for `at`.
    if (!runtime || (at && (runtime.kind !== 'a2a' || runtime.url !== at))) return null;
    const open = async (id: string, sealed: string): Promise<string> =>
      (await this.bus.call(openSecretOf('credential'), { id, sealed })).secret;
    const reach = runtime.kind === 'worker' ? {} : await openReach(did, runtime, open);
    return {
      runtime,
      publicUrl,
      link: this.client.linkWith(linkSettingsOf(reach)),
      callbackKey:
        runtime.kind === 'webhook'
          ? await open(callbackKeyIdOf(did), runtime.sealedCallbackKey)
          : '',
    };
  }
}
