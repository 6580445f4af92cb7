// The card as the reference ARP reads it: asked for with no version, and signed over every member.
import { arpPayloadOf } from '@handfast/a2a';
import * as arp from '@handfast/arp';
import { decodeJson } from '@handfast/json';
import { attach, headerOf, verifyJwsSync } from '@handfast/signing';
import { z } from 'zod';
import { demand, fit } from './outcome.ts';
import type { Probe } from './target.ts';

const Text = z.string().min(1);
const Texts = z.array(z.string());
const Signature = z.object({ protected: Text, signature: Text });

const Card = z.object({
  name: Text,
  description: z.string(),
  version: Text,
  protocolVersion: Text.optional(),
  provider: z.object({ organization: z.string(), url: z.url().optional() }).optional(),
  documentationUrl: z.url().optional(),
  iconUrl: z.url().optional(),
  supportedInterfaces: z.array(
    z.object({
      url: z.url(),
      protocolBinding: z.enum(['JSONRPC', 'GRPC', 'HTTP+JSON']),
      protocolVersion: Text,
    }),
  ),
  capabilities: z.object({
    streaming: z.boolean().optional(),
    pushNotifications: z.boolean().optional(),
    extendedAgentCard: z.boolean().optional(),
    extensions: z
      .array(
        z.object({
          uri: Text,
          required: z.boolean().optional(),
          params: z.object({}).loose().optional(),
        }),
      )
      .default([]),
  }),
  securitySchemes: z.record(z.string(), z.object({ type: Text })).optional(),
  securityRequirements: z.array(z.record(z.string(), Texts)).optional(),
  defaultInputModes: Texts,
  defaultOutputModes: Texts,
  skills: z.array(
    z.object({
      id: Text,
      name: Text,
      description: z.string(),
      tags: Texts.optional(),
      examples: Texts.optional(),
      inputModes: Texts.optional(),
      outputModes: Texts.optional(),
    }),
  ),
  signatures: z.array(Signature).default([]),
});

const ArpParams = z.object({ did: arp.Did, arpCard: z.url(), pair: z.url() });
const Header = z.object({ alg: z.string(), kid: z.string(), jku: z.url().optional() });
const KeySet = z.object({ keys: z.array(z.object({ kid: z.string(), x: z.string() })) });

/** Unlike `verifyCard`, this takes no reading of the card but ARP's. */
function signerOf(
  card: object,
  signatures: z.infer<typeof Signature>[],
  { keys }: z.infer<typeof KeySet>,
): { kid: string; key: Buffer } | undefined {
  const payload = arpPayloadOf(card);
  for (const signature of signatures) {
    const header = headerOf(signature.protected, Header);
    const jwk = keys.find(({ kid }) => kid === header?.kid);
    if (!jwk || header?.alg !== 'EdDSA') continue;
    const key = Buffer.from(jwk.x, 'base64url');
    if (verifyJwsSync(attach(signature, payload), key)) return { kid: jwk.kid, key };
  }
  return undefined;
}

export const a2aCard: Probe = async (target) => {
  const json = await target.json('.well-known/agent-card.json');
  const { supportedInterfaces, capabilities, signatures } = fit('The card', Card, json);
  demand(
    supportedInterfaces.some(({ protocolBinding }) => protocolBinding === 'JSONRPC'),
    'The card has no JSONRPC interface.',
  );
  const extension = capabilities.extensions.find(({ uri }) => uri === arp.ARP_EXTENSION_URI);
  demand(extension, 'The card lacks the ARP extension.');
  fit('The ARP extension', ArpParams, extension.params);
  if (!signatures[0]) return ['warn', 'The card is unsigned.'];

  const header = fit("The signature's header", Header, decodeJson(signatures[0].protected));
  const keys = fit('The key set', KeySet, await target.json(header.jku ?? '.well-known/jwks.json'));
  const signer = signerOf(json as object, signatures, keys);
  demand(
    signer,
    'No signature under that key set covers every member of the card (bad_signature).',
  );

  // The testkit stops here, but anyone can name a key set of their own.
  const multibase = arp.toMultibase(signer.key);
  demand(
    (await target.document()).verificationMethod.some(
      (key) => key.publicKeyMultibase === multibase,
    ),
    'The card is signed by a key that the DID document does not list.',
  );
  return ['pass', `The card is signed by ${signer.kid}.`];
};
