import { randomBytes } from 'node:crypto';
import { credentialHeaders, type RuntimeCard } from '@handfast/a2a';
import { callbackKeyIdOf, type Declarations, type RuntimeOptions } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { RuntimeClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Vault } from '../keys/vault.ts';
import type { Upstream } from './agent.ts';
import { discoverRuntime } from './discover-runtime.ts';

type Place = { kind: 'a2a' | 'webhook'; given: string } | { kind: 'worker'; given?: undefined };

/** All that the operator has said about a runtime. */
export type Wish = Place & {
  declared: Declarations;
  secret: string | undefined;
  credentialHeader: string | undefined;
};

const invalid = (message: string): HandfastError => new HandfastError('invalid_request', message);

function urlOf(text: string, name: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalid(`The ${name} must start with http:// or https://.`);
  if (url.username || url.password)
    throw invalid(`The ${name} must not hold credentials. Give them with --credential-file.`);
  return url.href;
}

const originOf = ({ given }: Place): string | undefined => given && new URL(given).origin;

function placeOf({ upstream, webhook, worker }: RuntimeOptions): Place | undefined {
  if ([upstream, webhook, worker].filter(Boolean).length > 1)
    throw invalid('An agent has one runtime: an upstream, a webhook or a worker.');
  if (upstream) return { kind: 'a2a', given: urlOf(upstream, 'upstream') };
  if (webhook) return { kind: 'webhook', given: urlOf(webhook, 'webhook') };
  return worker && { kind: 'worker' };
}

/** Lays `options` over what was asked for before. Gives nothing for an agent that only calls. */
export function wishOf(options: RuntimeOptions, before?: Wish): Wish | undefined {
  const place = placeOf(options) ?? before;
  const declared = {
    idempotent: options.idempotent ?? before?.declared.idempotent ?? false,
    enforcesActions: options.enforcesActions ?? before?.declared.enforcesActions ?? false,
    obligations: [...new Set(options.obligations ?? before?.declared.obligations)].sort(),
  };
  if (options.credential && (!place || place.kind === 'worker'))
    throw invalid('A credential is for an upstream or a webhook.');
  if (!place) {
    if (declared.idempotent || declared.enforcesActions || declared.obligations.length > 0)
      throw invalid('Declarations are about a runtime. Give an upstream, a webhook or a worker.');
    return undefined;
  }
  const kept = place.kind === 'worker' || options.credential === null ? undefined : before;
  // Otherwise whoever may change the address could have the secret sent to themselves.
  if (!options.credential && kept?.secret && originOf(kept) !== originOf(place))
    throw invalid(
      'The runtime is moving to another host. Give its credential again, or remove it.',
    );
  const secret = options.credential ?? kept?.secret;
  const credentialHeader =
    options.credentialHeader === null
      ? undefined
      : (options.credentialHeader ?? kept?.credentialHeader);
  if (credentialHeader && !secret) throw invalid('A credential header needs a credential.');
  return { ...place, declared, secret, credentialHeader };
}

/** Turns what the operator says about a runtime into what is stored, and back. */
@Injectable()
export class Upstreams {
  constructor(
    private readonly vault: Vault,
    private readonly client: RuntimeClient,
  ) {}

  wishBehind(did: string, upstream: Upstream | null): Wish | undefined {
    if (!upstream) return undefined;
    const { runtime, given = '', credentialHeader } = upstream;
    const { idempotent, enforcesActions, obligations } = runtime;
    const common = { declared: { idempotent, enforcesActions, obligations }, credentialHeader };
    if (runtime.kind === 'worker') return { kind: 'worker', ...common, secret: undefined };
    const sealed = runtime.credential?.sealed;
    const secret = sealed && this.vault.open(`credential ${did}`, sealed).toString();
    return { kind: runtime.kind, given, ...common, secret };
  }

  /** Secrets that have not changed keep their sealed form, so that a repeat changes nothing. */
  async resolve(
    did: string,
    wish: Wish,
    before: Upstream | null,
  ): Promise<{ upstream: Upstream; card?: RuntimeCard }> {
    const { kind, given, declared, secret, credentialHeader } = wish;
    if (kind === 'worker') return { upstream: { runtime: { kind, ...declared } } };

    const old = before?.runtime.kind === 'worker' ? undefined : before?.runtime;
    const isKept = secret === this.wishBehind(did, before)?.secret;
    const sealed = isKept ? old?.credential?.sealed : secret && this.seal(did, secret);
    const credentialIn = (header: string | undefined) => (sealed ? { sealed, header } : undefined);
    if (kind === 'webhook') {
      const sealedCallbackKey =
        old?.kind === 'webhook'
          ? old.sealedCallbackKey
          : this.seal(callbackKeyIdOf(did), randomBytes(32).toString('base64url'));
      const credential = credentialIn(credentialHeader);
      const runtime = { kind, ...declared, url: given, credential, sealedCallbackKey };
      return { upstream: { given, credentialHeader, runtime } };
    }
    const likely = credentialHeader ?? old?.credential?.header;
    const headers = secret ? credentialHeaders(secret, likely) : {};
    const { card, url } = await discoverRuntime(this.client, new URL(given), headers);
    const credential = credentialIn(credentialHeader ?? card.credentialHeader);
    const runtime = { kind, ...declared, ...card.interface, url, credential };
    return { upstream: { given, credentialHeader, runtime }, card };
  }

  private seal(id: string, secret: string): string {
    return this.vault.seal(`credential ${id}`, Buffer.from(secret));
  }
}
