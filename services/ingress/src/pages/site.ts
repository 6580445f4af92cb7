import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { HandfastError } from '@handfast/errors';
import type { FastifyReply } from 'fastify';

/** Beside the folder of chunks that this file is built into. */
const FOLDER = new URL('../console/', import.meta.url);

const MEDIA_TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const HEADERS = {
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

/** An entry of Vite's manifest. */
interface Chunk {
  file: string;
  imports?: string[];
  css?: string[];
  assets?: string[];
}

interface Asset {
  plain: Buffer;
  gzipped: Buffer;
}

/** The nonce is for the style elements that the component library writes. */
function policyOf(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** What an entry needs, in the order in which it is to be loaded. */
function filesOf(manifest: Record<string, Chunk>, key: string): string[] {
  const chunk = manifest[key];
  if (!chunk) throw new Error(`The console's build has no ${key}.`);
  const { file, imports = [], css = [], assets = [] } = chunk;
  return [...imports.flatMap((other) => filesOf(manifest, other)), ...css, ...assets, file];
}

function tagOf(url: string): string {
  if (url.endsWith('.js')) return `<script type="module" src="${url}"></script>`;
  return `<link rel="${url.endsWith('.css') ? 'stylesheet' : 'icon'}" href="${url}">`;
}

/**
 * One of the two browser applications. It serves the files that its own entry needs, and no other.
 * They are sent from memory, since a caller's share counts the bytes of a buffer and not of a stream.
 */
export class Site {
  private assets?: Promise<Map<string, Asset>>;

  constructor(private readonly name: 'console' | 'pair') {}

  /** `setup` is given to the page as JSON. */
  async sendPage(reply: FastifyReply, setup: object = {}): Promise<void> {
    const nonce = randomBytes(16).toString('base64');
    const tags = [...(await this.load()).keys()].map((file) => tagOf(`/${this.name}/${file}`));
    const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Handfast</title>
<script type="application/json" id="setup" nonce="${nonce}">${JSON.stringify(setup).replaceAll('<', '\\u003c')}</script>
${tags.join('\n')}
</head>
<body><div id="root"></div><noscript>This page needs JavaScript.</noscript></body>
</html>
`;
    void reply
      .headers({ ...HEADERS, 'content-security-policy': policyOf(nonce) })
      .header('cache-control', 'no-store')
      .type('text/html; charset=utf-8')
      .send(html);
  }

  async sendAsset(reply: FastifyReply, file: string): Promise<void> {
    const asset = (await this.load()).get(`assets/${file}`);
    if (!asset) throw new HandfastError('not_found', 'There is no such file.');
    const takesGzip = /\bgzip\b(?!;\s*q=0(\.0*)?\s*(,|$))/i.test(
      String(reply.request.headers['accept-encoding']),
    );
    void reply
      .headers({ ...HEADERS, vary: 'Accept-Encoding' })
      .headers(takesGzip ? { 'content-encoding': 'gzip' } : {})
      .header('cache-control', 'public, max-age=31536000, immutable')
      .type(MEDIA_TYPES[extname(file)] ?? 'application/octet-stream')
      .send(takesGzip ? asset.gzipped : asset.plain);
  }

  private load(): Promise<Map<string, Asset>> {
    return (this.assets ??= this.read().catch((error: unknown) => {
      this.assets = undefined;
      throw error;
    }));
  }

  private async read(): Promise<Map<string, Asset>> {
    const manifest = await readFile(new URL('manifest.json', FOLDER), 'utf8');
    const files = filesOf(JSON.parse(manifest) as Record<string, Chunk>, `src/${this.name}.tsx`);
    const assets = new Map<string, Asset>();
    for (const file of new Set(files)) {
      const plain = await readFile(new URL(file, FOLDER));
      assets.set(file, { plain, gzipped: await promisify(gzip)(plain) });
    }
    return assets;
  }
}
