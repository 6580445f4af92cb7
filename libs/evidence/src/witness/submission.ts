// c2sp.org/tlog-witness: the body of `add-checkpoint`, and the witness's answer to it.
import { hash } from 'node:crypto';
import {
  type Checkpoint,
  isSignatureOf,
  readCheckpoint,
  signaturesIn,
  signedNoteOf,
  textOf,
  type VerifierKey,
} from '../checkpoint.ts';
import { invalid } from '../faults.ts';
import { BASE64_HASH, EMPTY_ROOT, fromBase64, toBase64 } from '../merkle/hashes.ts';
import { isConsistent, type TreeHead } from '../merkle/proofs.ts';

export const SIZE_MEDIA_TYPE = 'text/x.tlog.size';
export const MAX_PROOF_HASHES = 63;
/** A verifier must take 16 signatures, and a post-quantum one has nearly 7 kB of base64. */
export const MAX_NOTE_BYTES = 128 * 1024;
const MAX_SIGNATURES = 64;
/** A witness stores the text, and may have to record it for good. */
const MAX_TEXT_LENGTH = 2_048;

const HEAD = new RegExp(
  `^old (0|[1-9]\\d{0,14})\\n((?:${BASE64_HASH}\\n){0,${MAX_PROOF_HASHES}})\\n`,
);

export const EMPTY_TREE: TreeHead = { size: 0, root: EMPTY_ROOT };

export interface Submission {
  /** The size that the log takes the witness to have cosigned last. */
  old: number;
  proof: Buffer[];
  note: string;
}

/** Names a log in the path at which a witness serves what it last cosigned. */
export const originHashOf = (origin: string): string => hash('sha256', origin);

export function formatSubmission({ old, proof, note }: Submission): string {
  return `old ${old}\n${proof.map((node) => `${toBase64(node)}\n`).join('')}\n${note}`;
}

/** Reads another log's checkpoint, within what a witness is prepared to verify and to store. */
export function readForeignCheckpoint(note: string): Checkpoint {
  const text = textOf(note);
  if (text.length > MAX_TEXT_LENGTH)
    throw invalid(`The checkpoint's text is over ${MAX_TEXT_LENGTH} characters.`);
  if (note.slice(text.length).trim().split('\n').length > MAX_SIGNATURES)
    throw invalid(`The checkpoint has over ${MAX_SIGNATURES} signatures.`);
  return readCheckpoint(note);
}

export function parseSubmission(body: string): Submission & Checkpoint {
  const [head, old, hashes = ''] = HEAD.exec(body) ?? [];
  if (head === undefined) {
    throw invalid(
      `A request is the line "old SIZE", at most ${MAX_PROOF_HASHES} lines of one hash each, an empty line and a checkpoint.`,
    );
  }
  const note = body.slice(head.length);
  const proof = hashes.split('\n').slice(0, -1).map(fromBase64);
  return { ...readForeignCheckpoint(note), old: Number(old), proof, note };
}

/** The note with the log's signature alone, since anyone can add other lines. Nothing if it has none. */
export function signedOnlyBy(note: string, key: VerifierKey): string | undefined {
  const text = textOf(note);
  const signature = signaturesIn(note, key).find((one) => isSignatureOf(text, key, one));
  return signature && signedNoteOf(text, key, signature);
}

/** The status with which a witness that holds `held` answers a well-signed submission. */
export function statusOf(submission: Submission & TreeHead, held: TreeHead): 200 | 400 | 409 | 422 {
  const { old, size, root, proof } = submission;
  if (old > size) return 400;
  if (old !== held.size || (old === size && !root.equals(held.root))) return 409;
  return isConsistent(held, submission, proof) ? 200 : 422;
}
