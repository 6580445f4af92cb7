import { ExactNumber, findUnportable, tryParseJson } from '@handfast/json';
import {
  headerOf,
  readCompact,
  signCompact,
  type Signer,
  TypedHeader,
  verifyJwsSync,
} from '@handfast/signing';
import { z } from 'zod';
import { Did, type DidDocument } from '../identity/did.ts';

export const ENVELOPE_TYPE = 'application/didcomm-signed+json';
/** Message types lie under it. Asked for as an A2A extension, it sends a call by DIDComm. */
export const DIDCOMM_PROTOCOL = 'https://didcomm.org/arp/1.0';
/** How far an envelope's `created_time` may lie from the receiver's clock, either way. */
export const ENVELOPE_WINDOW_MS = 300_000;

const Id = z.string().min(1).max(512);
/** A sender may give nanoseconds as a fraction, or 2^63 - 1 for never. Near enough will do. */
const Seconds = z.preprocess(
  (time) => (time instanceof ExactNumber ? Number(time) : time),
  z.number(),
);

export const DidcommMessage = z.object({
  id: Id,
  type: z.string().min(1).max(512),
  from: Did,
  to: z.array(z.string()).max(64),
  thid: Id.optional(),
  /** The parent thread, which stands for A2A's context. */
  pthid: Id.optional(),
  created_time: Seconds.optional(),
  expires_time: Seconds.optional(),
  body: z.record(z.string(), z.unknown()),
});
export type DidcommMessage = z.infer<typeof DidcommMessage>;

const Header = TypedHeader.extend({ typ: z.literal(ENVELOPE_TYPE), kid: z.string().max(1024) });

/** What an envelope claims. Nothing in it is to be believed unless `isSignedBy` its sender's key. */
export interface Envelope {
  kid: string;
  message: DidcommMessage;
  signature: string;
  isSignedBy: (publicKey: Uint8Array) => boolean;
}

export function signEnvelope(message: DidcommMessage, { kid, sign }: Signer): Promise<string> {
  return signCompact({ alg: 'EdDSA', typ: ENVELOPE_TYPE, kid }, message, sign);
}

/** Gives the envelope, or what is wrong with its form. `parse` reads the payload's JSON. */
export function readEnvelope(
  compact: string,
  parse: (payload: Buffer) => unknown = (payload) => tryParseJson(payload.toString()),
): Envelope | { invalid: string } {
  const jws = readCompact(compact.trim());
  if (!jws) return { invalid: 'It is not a compact JWS of three segments.' };
  const header = headerOf(jws.protected, Header);
  if (!header) return { invalid: `Its header needs alg EdDSA, typ ${ENVELOPE_TYPE} and a kid.` };
  const { data: message } = DidcommMessage.safeParse(parse(Buffer.from(jws.payload, 'base64url')));
  if (!message) return { invalid: 'Its payload needs id, type, from, to and body.' };
  const unportable = findUnportable(message);
  if (unportable) return { invalid: `Its payload holds ${unportable}.` };
  const { kid } = header;
  if (!kid.startsWith(`${message.from}#`))
    return { invalid: 'Its kid is not a key of its sender.' };
  return { kid, message, signature: jws.signature, isSignedBy: (key) => verifyJwsSync(jws, key) };
}

/** A message with no time could be replayed for ever, so it counts as out of date. */
export function isInDate(message: DidcommMessage, now: Date): boolean {
  const { created_time: created = -Infinity, expires_time: expires = Infinity } = message;
  const time = now.getTime();
  return Math.abs(created * 1000 - time) <= ENVELOPE_WINDOW_MS && time < expires * 1000;
}

export const isResponse = ({ type }: DidcommMessage): boolean => type.endsWith('/response');

const Service = z.object({
  type: z.literal('DIDCommMessaging'),
  serviceEndpoint: z.union([z.string(), z.object({ uri: z.string() }).transform(({ uri }) => uri)]),
});

export function didcommEndpointOf(document: DidDocument): string | undefined {
  return [document['service']]
    .flat()
    .map((service) => Service.safeParse(service).data?.serviceEndpoint)
    .find(Boolean);
}
