import type { Declarations, Reach, RuntimeOptions } from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { changed, httpUrlOf, reachOf } from '@handfast/service';

type Place = { kind: 'a2a' | 'webhook'; given: string } | { kind: 'worker'; given?: undefined };

/** All that the operator has said about a runtime. */
export type Wish = Place & { declared: Declarations; endpoint?: string; reach: Reach };

function placeOf({ upstream, webhook, worker }: RuntimeOptions): Place | undefined {
  if ([upstream, webhook, worker].filter(Boolean).length > 1)
    throw invalidRequest('An agent has one runtime: an upstream, a webhook or a worker.');
  if (upstream) return { kind: 'a2a', given: httpUrlOf(upstream, 'upstream') };
  if (webhook) return { kind: 'webhook', given: httpUrlOf(webhook, 'webhook') };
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
  if (options.endpoint && place?.kind !== 'a2a')
    throw invalidRequest('An endpoint is for an upstream.');
  if (place && place.kind !== 'worker') {
    const endpoint =
      place.kind === 'a2a'
        ? changed(options.endpoint, before?.endpoint, (text) => httpUrlOf(text, 'endpoint'))
        : undefined;
    return { ...place, declared, endpoint, reach: reachOf(options, before?.reach) };
  }

  if (options.credential) throw invalidRequest('A credential is for an upstream or a webhook.');
  if (Object.values(reachOf(options)).some(Boolean))
    throw invalidRequest('Certificates and forwarded headers are for an upstream or a webhook.');
  if (place) return { kind: 'worker', declared, reach: {} };
  if (declared.idempotent || declared.enforcesActions || declared.obligations.length > 0)
    throw invalidRequest(
      'Declarations are about a runtime. Give an upstream, a webhook or a worker.',
    );
  return undefined;
}
