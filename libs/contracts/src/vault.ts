// Only identity holds the master key. Each use of it has a subject of its own, so that NATS
// permissions can give a service just the uses that it needs.
import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { Rotation } from './keys.ts';

export const SECRET_KINDS = ['bearer', 'channel', 'credential', 'issuer', 'push'] as const;
export type SecretKind = (typeof SECRET_KINDS)[number];

/** `id` names what the secret belongs to. It opens under that kind and id alone. */
const Plain = z.object({ id: z.string(), secret: z.string() });
const Sealed = z.object({ id: z.string(), sealed: z.string() });

const SEALERS = {
  bearer: ['policy'],
  channel: ['policy'],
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

/** `x` names the key, so that a rotation cannot come between a header and its signature. */
const Text = z.object({ x: z.string(), text: z.string() });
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

/** The one that signs now. */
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

/** Every key that is published: those that sign, will sign, or are in their overlap. */
export const ListGatewayKeys = {
  subject: 'identity.v1.gateway-key.list',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.array(GetGatewayKey.reply),
} satisfies Contract;

/** The published keys but the ledger's, which the ledger itself names. */
export const DescribeGatewayKeys = {
  subject: 'identity.v1.gateway-key.describe',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({
    keys: z.array(
      z.object({
        kid: z.string(),
        purpose: GatewayKeyPurpose.exclude(['checkpoint']),
        signs: z.boolean().describe('If not, it is still to sign, or is in its overlap.'),
        signsFrom: z.string().nullable().describe("Null for the gateway's first."),
        retiresAt: z.string().nullable(),
      }),
    ),
  }),
} satisfies Contract;

/** A notice, for whoever keeps what a key has signed. */
export const GATEWAY_KEY_CHANGED_SUBJECT = 'identity.v1.gateway-key.changed';

export const RotateGatewayKeys = {
  subject: 'identity.v1.gateway-key.rotate',
  askedBy: ['ingress'],
  request: z.object({
    purposes: z.array(GatewayKeyPurpose.exclude(['checkpoint'])),
    overlapSeconds: Rotation.shape.overlapSeconds,
    actor: Actor,
  }),
  reply: z.object({
    keys: z.array(
      z.object({ kid: z.string(), signsFrom: z.string(), previousRetiresAt: z.string() }),
    ),
  }),
} satisfies Contract;

/** The one that the ledger signs with until it declares another. */
export const GetFirstLedgerKey = {
  subject: 'identity.v1.ledger-key.first',
  askedBy: ['ledger'],
  request: Empty,
  reply: GetGatewayKey.reply,
} satisfies Contract;

export const MakeLedgerKey = {
  subject: 'identity.v1.ledger-key.make',
  askedBy: ['ledger'],
  request: z.object({ actor: Actor }),
  reply: GetGatewayKey.reply,
  timeoutMs: 30_000,
} satisfies Contract;
