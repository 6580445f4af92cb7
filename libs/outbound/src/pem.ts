// PEM as people save it: with any line ends, indented, or among other blocks and comments.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { invalidRequest } from '@handfast/errors';

const BLOCK = /-----BEGIN ([A-Z\d ]{1,40})-----((?:[^-]|-(?!-))*)-----END \1-----/g;

function blocksIn(text: string, label: RegExp): { label: string; body: string }[] {
  return [...text.matchAll(BLOCK)]
    .map(([, name = '', body = '']) => ({ label: name, body }))
    .filter((block) => label.test(block.label));
}

/** The certificates alone, so that a key in the same file is never kept beside them. */
export function readCertificates(text: string, name: string): string {
  const blocks = blocksIn(text, /^(TRUSTED |X509 )?CERTIFICATE$/);
  if (blocks.length === 0)
    throw invalidRequest(
      `The ${name} holds no certificate in PEM, which starts with -----BEGIN CERTIFICATE-----.`,
    );
  try {
    return blocks
      .map(({ body }) => new X509Certificate(Buffer.from(body, 'base64')).toString())
      .join('');
  } catch {
    throw invalidRequest(`The ${name} holds a certificate that is damaged.`);
  }
}

/** Gives the key in PKCS #8. */
export function readPrivateKey(text: string): string {
  const [block] = blocksIn(text, /PRIVATE KEY$/);
  if (!block) throw invalidRequest('The client key holds no private key in PEM.');
  const { label, body } = block;
  if (label.startsWith('ENCRYPTED') || body.includes('Proc-Type:'))
    throw invalidRequest(
      'The client key has a passphrase. Remove it with `openssl pkey -in FILE`.',
    );
  try {
    const lines = body.replace(/\s/g, '').replace(/.{1,64}/g, '$&\n');
    const key = createPrivateKey(`-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n`);
    return key.export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {
    throw invalidRequest('The client key is damaged, or of a kind that TLS does not use.');
  }
}

/** Gives the chain with the key's own certificate first, as TLS needs it. */
export function chainFor(key: string, certificates: string): string {
  const chain = certificates.split(/(?=-----BEGIN)/);
  const own = chain.find((one) => new X509Certificate(one).checkPrivateKey(createPrivateKey(key)));
  if (!own) throw invalidRequest('The client key does not belong to the client certificate.');
  return [own, ...chain.filter((one) => one !== own)].join('');
}
