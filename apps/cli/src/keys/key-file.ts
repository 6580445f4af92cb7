import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { fingerprintOf, keyIdOf, toMultibase } from '@handfast/arp';
import { type HandfastError, invalidRequest, messageOf } from '@handfast/errors';
import { publicKeyOf, type Signer, signingWith } from '@handfast/signing';
import { readTextFile } from '../text-file.ts';

const MAX_KEY_FILE_BYTES = 16 * 1024;

/** A key in its owner's hands. It never leaves this process. */
export interface HeldKey extends Signer {
  did: string;
  fingerprint: string;
}

function heldKeyOf(privateKey: KeyObject): HeldKey {
  const seed = Buffer.from(privateKey.export({ format: 'jwk' }).d ?? '', 'base64url');
  const publicKey = toMultibase(publicKeyOf(seed));
  const did = `did:key:${publicKey}`;
  const fingerprint = fingerprintOf(publicKey) ?? '';
  return { did, fingerprint, kid: keyIdOf(did), sign: signingWith(seed) };
}

const invalid = (path: string, fault: string): HandfastError =>
  invalidRequest(`The key file ${path} ${fault}.`);

/** A key that is gone when the process ends. */
export const throwawayKey = (): HeldKey => heldKeyOf(generateKeyPairSync('ed25519').privateKey);

export async function createKeyFile(path: string): Promise<HeldKey> {
  const { privateKey } = generateKeyPairSync('ed25519');
  const pem = privateKey.export({ format: 'pem', type: 'pkcs8' });
  await writeFile(path, pem, { mode: 0o600, flag: 'wx', flush: true }).catch(
    (error: NodeJS.ErrnoException) => {
      throw invalid(
        path,
        error.code === 'EEXIST'
          ? 'exists, and a key is never overwritten'
          : `cannot be written: ${messageOf(error)}`,
      );
    },
  );
  return heldKeyOf(privateKey);
}

/** Reads an Ed25519 key in PKCS #8 PEM, as `openssl genpkey` also writes it. */
export async function readKeyFile(path: string): Promise<HeldKey> {
  const text = await readTextFile(path, MAX_KEY_FILE_BYTES, (fault) => invalid(path, fault));
  if (text.includes('ENCRYPTED'))
    throw invalid(
      path,
      'has a passphrase. Give it decrypted, as with --key <(openssl pkey -in FILE)',
    );
  let key: KeyObject;
  try {
    key = createPrivateKey(
      text
        .split(/[\r\n]+/)
        .flatMap((line) => line.trim() || [])
        .join('\n'),
    );
  } catch {
    throw invalid(path, 'is not a private key in PKCS #8 PEM. Make one with `handfast key create`');
  }
  if (key.asymmetricKeyType === 'ed25519') return heldKeyOf(key);
  throw invalid(path, `holds a key of type ${key.asymmetricKeyType}, and ARP needs Ed25519`);
}

/** Where only the public half is needed, its did:key will do in place of the file. */
export async function didOfKey(fileOrDid: string | undefined): Promise<string | undefined> {
  if (fileOrDid === undefined || fileOrDid.trim().startsWith('did:')) return fileOrDid;
  return (await readKeyFile(fileOrDid)).did;
}
