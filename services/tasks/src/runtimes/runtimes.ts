import { linkSettingsOf } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import { callbackKeyIdOf, GetRuntime, openSecretOf, type Runtime } from '@handfast/contracts';
import type { Link } from '@handfast/outbound';
import { LogCache, openReach, RuntimeClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';

const MAX_KEPT = 10_000;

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
  private readonly found: LogCache<Hosted | null>;

  constructor(
    private readonly bus: Bus,
    private readonly client: RuntimeClient,
  ) {
    this.found = new LogCache(bus, 'identity', MAX_KEPT);
  }

  /** With `at`, the runtime as it last was at that endpoint. */
  of(did: string, at?: string): Promise<Hosted | null> {
    return this.found.get(at ? `${did} ${at}` : did, () => this.find(did, at));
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
