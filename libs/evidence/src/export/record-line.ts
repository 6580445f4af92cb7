import { BASE64_HASH, fromBase64 } from '../merkle/hashes.ts';

// A line is JSON, but its record and its inputs are hashed as they stand in it. So the layout is
// fixed, and `size` says where the record ends.

export interface ProvenRecord {
  index: number;
  /** In base64, and cut short where the previous record's proof takes over. */
  proof: string[];
  bytes: string;
}

export interface SaltedContent {
  salt: string;
  body: string;
}

export interface RecordLine {
  index: number;
  proof: Buffer[];
  bytes: Buffer;
  content?: { salt: string; body: Buffer };
}

export function recordLineOf(
  { index, proof, bytes }: ProvenRecord,
  content?: SaltedContent | null,
): string {
  const start = `{"index":${index},"proof":${JSON.stringify(proof)},"size":${Buffer.byteLength(bytes)}`;
  const end = content ? `,"salt":"${content.salt}","content":${content.body}}` : '}';
  return `${start},"record":${bytes}${end}`;
}

const NUMBER = '(0|[1-9]\\d{0,14})';
const HASH = `"${BASE64_HASH}"`;
const START = new RegExp(
  `^\\{"index":${NUMBER},"proof":\\[((?:${HASH}(?:,${HASH})*)?)\\],"size":${NUMBER},"record":$`,
);
const BEFORE_RECORD = Buffer.from('"record":');
const MIDDLE = /^,"salt":"([0-9a-f-]{36})","content":$/;
const MIDDLE_BYTES = 57;
const MAX_START_BYTES = 4_096;
const CLOSING_BRACE = 0x7d;

/** Gives nothing unless the line has the layout. */
export function parseRecordLine(line: Buffer): RecordLine | undefined {
  const start = line.indexOf(BEFORE_RECORD) + BEFORE_RECORD.length;
  if (start > MAX_START_BYTES || line.at(-1) !== CLOSING_BRACE) return undefined;
  const [, index, hashes, size] = START.exec(line.toString('latin1', 0, start)) ?? [];
  if (index === undefined) return undefined;

  const end = start + Number(size);
  const parsed: RecordLine = {
    index: Number(index),
    proof: hashes ? hashes.slice(1, -1).split('","').map(fromBase64) : [],
    bytes: line.subarray(start, end),
  };
  if (end === line.length - 1) return parsed;
  const [, salt] = MIDDLE.exec(line.toString('latin1', end, end + MIDDLE_BYTES)) ?? [];
  if (salt === undefined) return undefined;
  parsed.content = { salt, body: line.subarray(end + MIDDLE_BYTES, -1) };
  return parsed;
}
