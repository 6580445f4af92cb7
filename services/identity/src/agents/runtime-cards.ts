import { randomBytes } from 'node:crypto';
import { linkSettingsOf, readRuntimeCard, type RuntimeCard } from '@handfast/a2a';
import {
  type A2aRuntime,
  callbackKeyIdOf,
  type Reach,
  type ReachOptions,
  type Runtime,
  type SealedReach,
  type Upstream,
} from '@handfast/contracts';
import { messageOf } from '@handfast/errors';
import {
  assertSecretsGiven,
  formerAddresses,
  openReach,
  RuntimeClient,
  sealReach,
  withCredentialHeader,
} from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Secrets } from '../keys/secrets.ts';
import { settleEndpoint } from './discovery.ts';
import { findCard } from './find-card.ts';
import type { Wish } from './wish.ts';

export interface Resolved {
  upstream: Upstream;
  card?: RuntimeCard;
  warnings: string[];
}

const calledOf = (upstream: Upstream | null): Exclude<Runtime, { kind: 'worker' }> | undefined =>
  upstream?.runtime.kind === 'worker' ? undefined : upstream?.runtime;

/** Turns what the operator says about a runtime into what is stored, and back. */
@Injectable()
export class RuntimeCards {
  constructor(
    private readonly secrets: Secrets,
    private readonly client: RuntimeClient,
  ) {}

  async wishBehind(did: string, upstream: Upstream | null): Promise<Wish | undefined> {
    if (!upstream) return undefined;
    const { runtime, given = '', endpoint, credentialHeader: header } = upstream;
    const { idempotent, enforcesActions, obligations } = runtime;
    const declared = { idempotent, enforcesActions, obligations };
    if (runtime.kind === 'worker') return { kind: 'worker', declared, reach: {} };
    const reach = await openReach(did, runtime, (id, sealed) => this.open(id, sealed));
    const credential = reach.credential && { ...reach.credential, header };
    return { kind: runtime.kind, given, declared, endpoint, reach: { ...reach, credential } };
  }

  /** `options` are what was said this time, and so show which secrets the operator has at hand. */
  async resolve(
    did: string,
    wish: Wish,
    options: ReachOptions,
    before: Upstream | null,
  ): Promise<Resolved> {
    const { kind, given, declared, endpoint, reach } = wish;
    const old = calledOf(before);
    const left: A2aRuntime[] = [...(old?.kind === 'a2a' ? [old] : []), ...(before?.former ?? [])];
    const upstreamOf = (runtime: Runtime): Upstream => ({
      given,
      credentialHeader: reach.credential?.header,
      runtime,
      endpoint,
      former: formerAddresses(left, runtime.kind === 'a2a' ? runtime.url : undefined),
    });
    if (kind === 'worker') return { upstream: upstreamOf({ kind, ...declared }), warnings: [] };

    const known = [before?.given, old?.url].map((url) => url && new URL(url).origin);
    const assertKnown = (url: string): void => {
      const { origin } = new URL(url);
      if (!known.includes(origin))
        assertSecretsGiven(options, reach, `The runtime is moving to another host, ${origin}.`);
    };
    for (const url of [given, endpoint ?? given]) assertKnown(url);

    if (kind === 'webhook') {
      const sealedCallbackKey =
        old?.kind === 'webhook' ? old.sealedCallbackKey : await this.newCallbackKey(did);
      const sealed = await this.sealed(did, withCredentialHeader(reach, undefined), old);
      const runtime = { kind, ...declared, url: given, ...sealed, sealedCallbackKey };
      // A webhook would take any request for a message, so only its OAuth client can be tried.
      const tried = this.client.linkWith(linkSettingsOf(reach)).prepare();
      const warnings = await tried.then(
        () => [],
        (error: unknown) => [messageOf(error)],
      );
      return { upstream: upstreamOf(runtime), warnings };
    }

    const likely = linkSettingsOf(withCredentialHeader(reach, old?.credential?.header));
    const { json, cardUrl } = await findCard(this.client.linkWith(likely), new URL(given));
    const card = readRuntimeCard(json, endpoint);
    const sought = { given: new URL(given), cardUrl, card, reach, endpoint, current: old?.url };
    const { warnings, ...settled } = await settleEndpoint(this.client, sought);
    assertKnown(settled.interface.url);
    if (endpoint && !options.endpoint && given !== before?.given)
      warnings.push(
        `Calls still go to ${endpoint}. To change that, give another endpoint, or remove this one.`,
      );
    const runtime = {
      kind,
      ...declared,
      ...settled.interface,
      ...(await this.sealed(did, withCredentialHeader(reach, card.credentialHeader), old)),
      isDialectUnsure: settled.isDialectUnsure || undefined,
    };
    return { upstream: upstreamOf(runtime), card, warnings };
  }

  newCallbackKey(did: string): Promise<string> {
    return this.seal(callbackKeyIdOf(did), randomBytes(32).toString('base64url'));
  }

  /** Secrets that have not changed keep their sealed form, so that a repeat changes nothing. */
  private async sealed(did: string, reach: Reach, old: SealedReach = {}): Promise<SealedReach> {
    const forms = new Map<string, string>();
    await openReach(did, old, async (id, sealed) => {
      forms.set(`${id}\n${await this.open(id, sealed)}`, sealed);
      return sealed;
    });
    return sealReach(did, reach, (id, text) => forms.get(`${id}\n${text}`) ?? this.seal(id, text));
  }

  private seal(id: string, secret: string): Promise<string> {
    return this.secrets.seal(`credential ${id}`, Buffer.from(secret));
  }

  private async open(id: string, sealed: string): Promise<string> {
    return (await this.secrets.open(`credential ${id}`, sealed)).toString();
  }
}
