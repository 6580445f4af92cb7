// Only identity holds the master key. Each use of it has a subject of its own, so that NATS
// permissions can give a service just the uses that it needs.
import { z } from 'zod';
import type { Contract } from './contract.ts';

export const SECRET_KINDS = ['bearer', 'credential', 'issuer', 'push'] as const;
export type SecretKind = (typeof SECRET_KINDS)[number];

/** `id` names what the secret belongs to. It opens under that kind and id alone. */
const Plain = z.object({ id: z.string(), secret: z.string() });
const Sealed = z.object({ id: z.string(), sealed: z.string() });

const SEALERS = {
  bearer: ['policy'],
  credential: ['policy'],
  issuer: ['policy'],
  push: ['tasks'],
} as const;
const OPENERS = { ...SEALERS, credential: ['policy', 'tasks'] } as const;

export function sealSecretOf(kind: SecretKind): Contract<typeof Plain, typeof Sealed> {
  return {
    subject: `identity.v1.${kind}.seal`,
    askedBy: SEALERS[kind],
    request: Plain,
    reply: Sealed,
  };
}

export function openSecretOf(kind: SecretKind): Contract<typeof Sealed, typeof Plain> {
  return {
    subject: `identity.v1.${kind}.open`,
    askedBy: OPENERS[kind],
    request: Sealed,
    reply: Plain,
  };
}

/** The gateway has one Ed25519 key for each kind of thing that it signs in its own name. */
export const GatewayKeyPurpose = z.enum(['checkpoint', 'receipt', 'statement', 'witness']);
export type GatewayKeyPurpose = z.infer<typeof GatewayKeyPurpose>;

const Text = z.object({ text: z.string() });
/** Base64url, over the UTF-8 of the text. */
const Signature = z.object({ signature: z.string() });

const SIGNERS = {
  checkpoint: ['ledger'],
  receipt: ['policy', 'registry'],
  statement: ['tasks'],
  witness: ['ledger'],
} as const;

export function signAs(purpose: GatewayKeyPurpose): Contract<typeof Text, typeof Signature> {
  return {
    subject: `identity.v1.${purpose}.sign`,
    askedBy: SIGNERS[purpose],
    request: Text,
    reply: Signature,
  };
}

export const GetGatewayKey = {
  subject: 'identity.v1.gateway-key.get',
  askedBy: ['ingress', 'ledger', 'policy', 'registry', 'tasks'],
  request: z.object({ purpose: GatewayKeyPurpose }),
  /** `x` is the public key in base64url. */
  reply: z.object({
    kty: z.literal('OKP'),
    crv: z.literal('Ed25519'),
    alg: z.literal('EdDSA'),
    kid: z.string(),
    x: z.string(),
  }),
} satisfies Contract;
