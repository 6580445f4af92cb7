import { canonicalJson, checksumOf, encodeJson } from '@handfast/json';
import { attach, type Signer, signJws, verifyJwsSync } from '@handfast/signing';
import { z } from 'zod';

/** ARPA defines no proof suite. This one is a detached EdDSA JWS over the record's JCS form. */
export const PROOF_TYPE = 'HandfastJcsJws';
const JWS_TYPE = 'arpa-record+jws';

/** What every record has. The rest depends on `record_type`. */
export const ArpaRecord = z.looseObject({
  record_id: z.string(),
  record_type: z.string(),
  schema_version: z.literal('1.0.0'),
  issuer: z.string(),
  subject: z.union([z.string(), z.record(z.string(), z.string())]),
  issued_at: z.string(),
  effective_from: z.string(),
  effective_until: z.string().nullable(),
  status: z.string(),
  proof: z
    .object({
      type: z.string(),
      verification_method: z.string(),
      created: z.string(),
      value: z.string(),
    })
    .optional(),
});
export type ArpaRecord = z.infer<typeof ArpaRecord>;

export function envelopeOf(
  [record_type, record_id]: [type: string, id: string],
  { issuer, subject, time }: { issuer: string; subject: string; time: string },
): ArpaRecord {
  const period = { issued_at: time, effective_from: time, effective_until: null };
  return {
    record_id,
    record_type,
    schema_version: '1.0.0',
    issuer,
    subject,
    ...period,
    status: 'active',
  };
}

export function recordDigestOf(record: object): string {
  return checksumOf({ ...record, proof: undefined });
}

const headerFor = (kid: string): object => ({ alg: 'EdDSA', typ: JWS_TYPE, kid });
const payloadOf = (record: object): string => canonicalJson({ ...record, proof: undefined });

export async function proofValueOf(record: object, { kid, sign }: Signer): Promise<string> {
  const jws = await signJws(headerFor(kid), payloadOf(record), sign);
  return `${jws.protected}..${jws.signature}`;
}

/** Checks a record or receipt against the keys that its gateway serves at `/jwks.json`. */
export function verifyRecord(
  record: { proof?: { value: string } },
  { keys }: { keys: { kid: string; x: string }[] },
): boolean {
  const [header = '', signature = ''] = record.proof?.value.split('..') ?? [];
  const key = keys.find(
    ({ kid }) => kid.startsWith('receipt') && encodeJson(headerFor(kid)) === header,
  );
  if (!key) return false;
  const jws = attach({ protected: header, signature }, payloadOf(record));
  return verifyJwsSync(jws, Buffer.from(key.x, 'base64url'));
}
