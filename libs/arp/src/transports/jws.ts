import { decodeJson, encodeJson } from '@handfast/json';

/** A compact JWS, taken apart. It proves nothing until its signature is verified. */
export interface Jws {
  header: unknown;
  payload: Buffer;
  signedText: string;
  signature: string;
}

export function signJws(header: object, payload: object, sign: (text: string) => string): string {
  const signedText = `${encodeJson(header)}.${encodeJson(payload)}`;
  return `${signedText}.${sign(signedText)}`;
}

export function readJws(compact: string): Jws | undefined {
  const [header = '', payload = '', signature, extra] = compact.split('.', 4);
  if (signature === undefined || extra !== undefined || /[^\w.-]/.test(compact)) return undefined;
  return {
    header: decodeJson(header),
    payload: Buffer.from(payload, 'base64url'),
    signedText: `${header}.${payload}`,
    signature,
  };
}
