// c2sp.org/tlog-cosignature, with Ed25519.
import {
  isSignatureOf,
  signatureLineOf,
  signaturesIn,
  textOf,
  type VerifierKey,
} from '../checkpoint.ts';

const TIME_BYTES = 8;
const SIGNATURE_BYTES = 64;
/** The end of the year 9999. The format allows times that no date can hold. */
const LATEST_SECONDS = 253_402_300_799n;

/** The witness's signature line for a checkpoint. `sign` makes an Ed25519 signature of a text. */
export async function cosign(
  note: string,
  witness: VerifierKey,
  time: Date,
  sign: (text: string) => Promise<Buffer>,
): Promise<string> {
  const seconds = BigInt(Math.floor(time.getTime() / 1000));
  const stamp = Buffer.alloc(TIME_BYTES);
  stamp.writeBigUInt64BE(seconds);
  return signatureLineOf(witness, Buffer.concat([stamp, await sign(messageOf(note, seconds))]));
}

/** The witness's cosignature among a checkpoint's signatures, if it has a good one. */
export function cosignatureIn(
  note: string,
  witness: VerifierKey,
): { line: string; time: Date } | undefined {
  for (const bytes of signaturesIn(note, witness)) {
    if (bytes.length !== TIME_BYTES + SIGNATURE_BYTES) continue;
    const seconds = bytes.readBigUInt64BE();
    if (
      seconds <= LATEST_SECONDS &&
      isSignatureOf(messageOf(note, seconds), witness, bytes.subarray(TIME_BYTES))
    )
      return { line: signatureLineOf(witness, bytes), time: new Date(Number(seconds) * 1000) };
  }
  return undefined;
}

const messageOf = (note: string, seconds: bigint): string =>
  `cosignature/v1\ntime ${seconds}\n${textOf(note)}`;
