// c2sp.org/signed-note and c2sp.org/tlog-checkpoint.
import { createHash, createPublicKey, verify } from 'node:crypto';
import { hasCode } from '@handfast/errors';
import { invalid } from './faults.ts';
import { BASE64_HASH, fromBase64, toBase64 } from './merkle/hashes.ts';
import type { TreeHead } from './merkle/proofs.ts';

export interface Checkpoint extends TreeHead {
  origin: string;
}

export interface VerifierKey {
  /** The origin of the checkpoints that it signs. */
  name: string;
  /** The 32 bytes of an Ed25519 public key. */
  publicKey: Buffer;
  /** The keys before it. Each counts for trees of at most its `size`. */
  retired?: { publicKey: Buffer; size: number }[];
  /** Set on a witness's key, whose name is the witness's. */
  cosigns?: true;
}

const ED25519 = 0x01;
const COSIGNATURE = 0x04;
const KEY_ID_BYTES = 4;
const KEY = /^([^\s+]+)\+([0-9a-fA-F]{8})\+([A-Za-z0-9+/]{44})$/;
const NOTE = new RegExp(
  `^(([^\\s+]+)\\n(0|[1-9]\\d{0,14})\\n(${BASE64_HASH})\\n(?:[^\\0-\\x1f]+\\n)*)\\n((?:— \\S+ \\S+\\n)+)$`,
);

const bytesOf = ({ cosigns, publicKey }: VerifierKey): Buffer =>
  Buffer.concat([Uint8Array.of(cosigns ? COSIGNATURE : ED25519), publicKey]);

function keyIdOf(key: VerifierKey): Buffer {
  const hash = createHash('sha256').update(`${key.name}\n`).update(bytesOf(key));
  return hash.digest().subarray(0, KEY_ID_BYTES);
}

export function formatKey(key: VerifierKey): string {
  return `${key.name}+${keyIdOf(key).toString('hex')}+${toBase64(bytesOf(key))}`;
}

export const looksLikeKey = (text: string): boolean => /^[^\s+]+\+[0-9a-f]{8}\+/i.test(text.trim());

function keyIn(text: string, type: number, otherwise: string): VerifierKey {
  const [, name, id = '', encoded = ''] = KEY.exec(text.trim()) ?? [];
  const bytes = fromBase64(encoded);
  if (name === undefined || bytes[0] !== type) throw invalid(otherwise);
  const key: VerifierKey = { name, publicKey: bytes.subarray(1) };
  if (type === COSIGNATURE) key.cosigns = true;
  if (keyIdOf(key).toString('hex') !== id.toLowerCase())
    throw invalid('The key is damaged: its id does not match its name and public key.');
  return key;
}

export function parseKey(text: string): VerifierKey {
  return keyIn(
    text,
    ED25519,
    'The key is not a verifier key. That is one line, ORIGIN+ID+KEY, as `handfast audit key` prints it.',
  );
}

export function parseWitnessKey(text: string): VerifierKey {
  return keyIn(
    text,
    COSIGNATURE,
    "The key is not a witness's Ed25519 key. That is one line, NAME+ID+KEY, as `handfast witness key` prints it.",
  );
}

/** What a note's signatures cover. Other logs than ours may add lines after the root. */
export const textOf = (note: string): string => note.slice(0, note.indexOf('\n\n') + 1);

/** What is signed. */
export function checkpointTextOf({ origin, size, root }: Checkpoint): string {
  return `${origin}\n${size}\n${toBase64(root)}\n`;
}

export function signatureLineOf(key: VerifierKey, signature: Buffer): string {
  return `— ${key.name} ${toBase64(Buffer.concat([keyIdOf(key), signature]))}\n`;
}

export function signedNoteOf(text: string, key: VerifierKey, signature: Buffer): string {
  return `${text}\n${signatureLineOf(key, signature)}`;
}

/** Undoes what editors and shells do to a saved checkpoint. The signed text has none of it. */
export function noteFromFile(text: string): string {
  const lines = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  return [...lines.slice(0, 3), '', ...lines.slice(3), ''].join('\n');
}

/** Reads a signed checkpoint without checking its signature. `what` names it in an error. */
export function readCheckpoint(note: string, what = 'The checkpoint'): Checkpoint {
  const [, , origin, size, root = ''] = NOTE.exec(note) ?? [];
  if (origin === undefined) {
    throw invalid(
      `${what} is not a signed checkpoint: an origin, a size, a root, an empty line and a signature.`,
    );
  }
  return { origin, size: Number(size), root: fromBase64(root) };
}

/** Needs one good signature by `key`, and passes over any others. */
export function openCheckpoint(
  note: string,
  key: VerifierKey,
  what = 'The checkpoint',
): Checkpoint {
  const checkpoint = readCheckpoint(note, what);
  if (checkpoint.origin !== key.name)
    throw invalid(
      `${what} is from the ledger ${checkpoint.origin}, but the key is for ${key.name}.`,
    );

  const retired = (key.retired ?? []).map((old) => ({ ...old, name: key.name }));
  const old = hasLineOf(note, key) ? undefined : retired.find((one) => hasLineOf(note, one));
  assertSigned(note, textOf(note), old ?? key, what);
  if (old && checkpoint.size > old.size) {
    throw invalid(
      `${what} covers ${checkpoint.size} records, but its key was retired after ${old.size}.`,
    );
  }
  return checkpoint;
}

/** Whether `openCheckpoint` would take it. */
export function opensWith(note: string, key: VerifierKey): boolean {
  try {
    openCheckpoint(note, key);
    return true;
  } catch (error) {
    if (!hasCode(error, 'evidence_invalid')) throw error;
    return false;
  }
}

/** What follows the key's id, on each signature line that names the key. None is verified. */
export function signaturesIn(note: string, key: VerifierKey): Buffer[] {
  const id = keyIdOf(key);
  return note
    .slice(textOf(note).length)
    .split('\n')
    .flatMap((line) => {
      const [dash, name, encoded = ''] = line.split(' ');
      const bytes = fromBase64(encoded);
      const isOurs =
        dash === '—' && name === key.name && id.equals(bytes.subarray(0, KEY_ID_BYTES));
      return isOurs && toBase64(bytes) === encoded ? [bytes.subarray(KEY_ID_BYTES)] : [];
    });
}

const hasLineOf = (note: string, key: VerifierKey): boolean => signaturesIn(note, key).length > 0;

/** `text` is what the note says, as it was signed. */
export function assertSigned(note: string, text: string, key: VerifierKey, what: string): void {
  const signatures = signaturesIn(note, key);
  if (signatures.length === 0) throw invalid(`${what} was not signed with this key.`);
  if (!signatures.some((signature) => isSignatureOf(text, key, signature)))
    throw invalid(`${what} has been altered: its signature does not match.`);
}

export function isSignatureOf(text: string, key: VerifierKey, signature: Buffer): boolean {
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: key.publicKey.toString('base64url') };
  return verify(null, Buffer.from(text), createPublicKey({ key: jwk, format: 'jwk' }), signature);
}
