// The probes of what an identity host serves to anyone.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { parseJson } from '@handfast/a2a';
import * as arp from '@handfast/arp';
import { z } from 'zod';
import { throwawayKey } from '../keys/key-file.ts';
import { demand, fit } from './outcome.ts';
import type { Probe, Target } from './target.ts';

const LISTED_WITHIN_MS = 10_000;

const SERVICE_TYPES = [
  'DIDCommMessaging',
  'AgentCard',
  'AgentRuntime',
  'AgentProfile',
  'KybernesisControlPlane',
];

const Text = z.string().min(1);
const Texts = z.array(z.string());
const KeyIds = z.array(Text).min(1);

const DOCUMENTS = {
  'did.json': arp.DidDocument.extend({
    '@context': Texts.refine((list) => list.includes('https://www.w3.org/ns/did/v1')),
    controller: arp.Did,
    verificationMethod: z
      .array(
        z.object({
          id: Text,
          type: z.literal('Ed25519VerificationKey2020'),
          controller: arp.Did,
          publicKeyMultibase: z.string().regex(/^z[1-9A-HJ-NP-Za-km-z]{40,}$/),
        }),
      )
      .min(1),
    service: z
      .array(
        z.object({
          id: Text,
          type: z.enum(SERVICE_TYPES),
          serviceEndpoint: z.url(),
          accept: Texts.min(1).optional(),
        }),
      )
      .optional(),
    principal: z.object({ did: arp.Did, representationVC: z.url() }).optional(),
    authentication: KeyIds,
    assertionMethod: KeyIds,
    keyAgreement: KeyIds,
  }),
  'arp-card.json': z.object({
    arp_version: z.literal('0.1'),
    name: Text,
    did: arp.Did,
    description: z.string(),
    created_at: z.iso.datetime({ offset: true }),
    endpoints: z.object({ didcomm: z.url(), a2a: z.url().optional(), pairing: z.url() }),
    accepted_protocols: Texts.min(1),
    supported_scopes: Texts,
    payment: z.object({
      x402_enabled: z.boolean(),
      currencies: Texts,
      pricing_url: z.url().nullable(),
    }),
    vc_requirements: Texts,
    policy: z.object({ engine: z.literal('cedar'), schema: z.url() }),
  }),
  'arp.json': z.object({
    version: z.literal('0.1'),
    capabilities: Texts.min(1),
    scope_catalog_url: z.url(),
    policy_schema_url: z.url(),
  }),
};

export const wellKnown: Probe = async (target) => {
  for (const [name, schema] of Object.entries(DOCUMENTS))
    fit<object>(name, schema, await target.json(`.well-known/${name}`));
  return ['pass', 'did.json, arp-card.json and arp.json are in order.'];
};

export const didResolution: Probe = async (target) => {
  const document = await target.document();
  const {
    id,
    verificationMethod: [first],
  } = document;
  demand(id === (target.did ?? id), `The document is that of ${id}, not ${target.did}.`);
  demand(arp.fromMultibase(first?.publicKeyMultibase ?? ''), 'The first key is not 32 bytes.');
  demand(arp.didcommEndpointOf(document), 'The document has no DIDCommMessaging service.');
  return ['pass', `${id} resolves.`];
};

export const didcomm: Probe = async (target) => {
  // Not a well-formed did:web, so the host has nobody to ask for it.
  const from = 'did:web:%00';
  const ping = {
    id: randomUUID(),
    type: 'https://didcomm.org/trust-ping/2.0/ping',
    from,
    // As the testkit has it: a stranger is unknown, whoever it writes to.
    to: ['did:web:peer'],
    created_time: Math.floor(Date.now() / 1000),
    body: { response_requested: true },
  };
  const { status, body } = await target.request('didcomm', {
    method: 'POST',
    headers: { 'content-type': arp.ENVELOPE_TYPE },
    body: await arp.signEnvelope(ping, { ...throwawayKey(), kid: arp.keyIdOf(from) }),
  });
  demand(status === 400, `A stranger's ping got HTTP ${status}, not 400.`);
  const Refusal = z.object({ error: z.object({ code: z.literal('unknown_peer') }) });
  fit('The refusal', Refusal, parseJson(body));
  return ['pass', "A stranger's ping is refused as unknown_peer."];
};

async function revocationsOf(target: Target): Promise<{ id?: string }[]> {
  const List = z.object({ revocations: z.array(arp.Revocation) });
  return fit('revocations.json', List, await target.json('.well-known/revocations.json'))
    .revocations;
}

export async function awaitListed(target: Target, connectionId: string): Promise<void> {
  const deadline = Date.now() + LISTED_WITHIN_MS;
  while (!(await revocationsOf(target)).some(({ id }) => id === connectionId)) {
    demand(Date.now() < deadline, `${connectionId} is not listed as revoked.`);
    await delay(500);
  }
}

export const revocation: Probe = async (target) => {
  const { revoked } = target.options;
  if (revoked) await awaitListed(target, revoked.trim());
  return ['pass', `The list has ${(await revocationsOf(target)).length} entries.`];
};
