import type { LookupAddress } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import { messageOf } from '@handfast/errors';
import { online } from '../online.ts';
import { UsageError } from '../usage.ts';
import { a2aCard } from './card-probe.ts';
import * as connections from './connection-probes.ts';
import * as documents from './document-probes.ts';
import * as names from './name-probes.ts';
import type { Outcome, Status } from './outcome.ts';
import { type Probe, type ProbeOptions, Target } from './target.ts';

/** By their names in ARP's testkit. */
const PROBES: Record<string, Probe> = {
  dns: names.dns,
  'well-known': documents.wellKnown,
  'did-resolution': documents.didResolution,
  'tls-fingerprint': names.tlsFingerprint,
  'didcomm-probe': documents.didcomm,
  'pairing-probe': connections.pairing,
  revocation: documents.revocation,
  'cross-connection': connections.crossConnection,
  'principal-identity-method': names.principalIdentityMethod,
  'no-selfxyz-prompt': names.noSelfxyzPrompt,
  'representation-jwt-signer-binding': names.representationBinding,
  'a2a-card': a2aCard,
};

export interface ProbeReport {
  target: string;
  probes: { name: string; status: Status; detail: string }[];
  counts: Record<Status, number>;
}

function resolverOf(server: string | undefined): Resolver {
  const resolver = new Resolver({ timeout: 2_000, tries: 2 });
  try {
    if (server !== undefined) resolver.setServers([server.trim()]);
  } catch {
    throw new UsageError('Give --dns an IP address, with a port if it needs one.');
  }
  return resolver;
}

export function runProbes(given: string, options: ProbeOptions): Promise<ProbeReport> {
  const dns = resolverOf(options.dns);
  const resolve = async (name: string): Promise<LookupAddress[]> =>
    (await dns.resolve4(name)).map((address) => ({ address, family: 4 }));

  return online(
    async (client, guard) => {
      const target = new Target(given, options, { client, guard, dns });
      const counts = { pass: 0, fail: 0, warn: 0, skip: 0 };
      const probes = Object.entries(PROBES).map(async ([name, probe]) => {
        const [status, detail] = await probe(target).catch((error): Outcome => [
          'fail',
          messageOf(error),
        ]);
        counts[status] += 1;
        return { name, status, detail };
      });
      return { target: target.baseUrl.href, probes: await Promise.all(probes), counts };
    },
    options.dns === undefined ? undefined : resolve,
  );
}
