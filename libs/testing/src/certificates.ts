import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface Certificate {
  file: string;
  keyFile: string;
  key: string;
  cert: string;
}

/** A certificate that is its own authority. `names` is as openssl takes them. */
export async function selfSigned(folder: string, names = 'IP:127.0.0.1'): Promise<Certificate> {
  const name = join(folder, names.replace(/\W/g, '-'));
  const [keyFile, file] = [`${name}.key`, `${name}.crt`];
  const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x -addext subjectAltName=${names}`;
  await promisify(execFile)('openssl', [...words.split(' '), '-keyout', keyFile, '-out', file]);
  return {
    file,
    keyFile,
    key: await readFile(keyFile, 'utf8'),
    cert: await readFile(file, 'utf8'),
  };
}
