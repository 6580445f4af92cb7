// The probes of what stands outside the host: its DNS records, certificate and registrar.
import type { TLSSocket } from 'node:tls';
import { promisify } from 'node:util';
import { isObject } from '@handfast/a2a';
import { Did, verifyRepresentation } from '@handfast/arp';
import { guardedConnector } from '@handfast/outbound';
import { z } from 'zod';
import { demand, fit, type Outcome } from './outcome.ts';
import type { Probe, Target } from './target.ts';

const Https = z.url({ protocol: /^https$/ });
const Text = z.string().min(1);

const NO_NAME: Outcome = ['skip', 'The target is not reached by a name of its own in the DNS.'];

export const dns: Probe = async (target) => {
  if (!target.name) return NO_NAME;
  const records = {
    _arp: z.object({ v: z.literal('1'), caps: Text, pdp: Text }),
    _did: z.object({
      did: z.literal(target.did),
      fp: z.string().regex(/^(sha256:)?[\da-f]{64}$/i, 'expected a SHA-256'),
    }),
    _didcomm: z.object({ url: Https, v: z.literal('2') }),
    _revocation: z.object({ url: Https, poll: z.string().regex(/^\d+$/, 'expected seconds') }),
  };
  for (const [label, schema] of Object.entries(records))
    fit<object>(`The TXT record ${label}`, schema, await target.record(label));
  return ['pass', 'The four TXT records are in order.'];
};

export const tlsFingerprint: Probe = async (target) => {
  const { protocol, hostname, port } = target.baseUrl;
  if (protocol !== 'https:') return ['skip', 'The target is not reached over TLS.'];
  const connect = promisify(guardedConnector(target.network.guard));
  const socket = (await connect({ protocol, hostname, host: hostname, port })) as TLSSocket;
  const { fingerprint256 } = socket.getPeerCertificate();
  socket.destroy();

  const health = await target.json('health').catch(() => undefined);
  const stated = isObject(health) ? health['cert_fingerprint'] : undefined;
  if (typeof stated !== 'string') return ['warn', '/health states no cert_fingerprint.'];
  const digitsOf = (text: string): string => text.toLowerCase().replace(/^sha256:|:/g, '');
  demand(
    digitsOf(stated) === digitsOf(fingerprint256),
    `The certificate is ${digitsOf(fingerprint256)}, and /health states another.`,
  );
  return ['pass', 'The certificate is the one that /health states.'];
};

/** A probe of the record in which a name says who owns it. */
function ofPrincipal(check: (record: object, target: Target) => Promise<string>): Probe {
  return async (target) => {
    const { owner } = target.options;
    if (!target.name) return NO_NAME;
    if (!owner) return ['skip', 'It needs --owner.'];
    return ['pass', await check(await target.record(`_principal.${owner.trim()}`), target)];
  };
}

export const principalIdentityMethod: Probe = ofPrincipal(async (record, target) => {
  const { did } = fit('The TXT record _principal', z.object({ did: Did }), record);
  demand(await target.resolveDid(did), `${did} does not resolve.`);
  return `${did} resolves.`;
});

export const representationBinding: Probe = ofPrincipal(async (record, target) => {
  const { did, rep } = fit('The TXT record _principal', z.object({ did: Did, rep: Https }), record);
  const { body } = await target.get(rep);
  const parties = { agent: target.did ?? '', principal: did };
  const { ok, reason } = await verifyRepresentation(body.toString(), parties, target);
  demand(ok, `The JWT at ${rep} is refused. ${reason}`);
  return `${did} has signed for the agent.`;
});

export const noSelfxyzPrompt: Probe = async (target) => {
  const { registrar } = target.options;
  if (!registrar) return ['skip', 'It needs --registrar.'];
  const page = await target.get(registrar.trim()).catch(() => undefined);
  if (!page) return ['warn', "The registrar's page cannot be read."];
  return /self\.xyz/i.test(page.body.toString())
    ? ['warn', "The registrar's page mentions Self.xyz."]
    : ['pass', "The registrar's page does not mention Self.xyz."];
};
