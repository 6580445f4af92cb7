import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { HandfastError } from '@handfast/errors';
import type { FastifyReply } from 'fastify';

/** Beside the folder of chunks that this file is built into. */
const FOLDER = fileURLToPath(new URL('../console/', import.meta.url));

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

/** One of the two browser applications. It serves the files that its own entry needs, and no other. */
export class Site {
  private files?: Set<string>;

  constructor(private readonly name: 'console' | 'pair') {}

  /** `setup` is given to the page as JSON. */
  async sendPage(reply: FastifyReply, setup: object = {}): Promise<void> {
    const nonce = randomBytes(16).toString('base64');
    const tags = [...(await this.listFiles())].map((file) => tagOf(`/${this.name}/${file}`));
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
    const path = `assets/${file}`;
    if (!(await this.listFiles()).has(path))
      throw new HandfastError('not_found', 'There is no such file.');
    await reply.headers(HEADERS).sendFile(path, FOLDER, { maxAge: '1y', immutable: true });
  }

  private async listFiles(): Promise<Set<string>> {
    if (this.files) return this.files;
    const manifest = JSON.parse(await readFile(`${FOLDER}manifest.json`, 'utf8')) as Record<
      string,
      Chunk
    >;
    return (this.files = new Set(filesOf(manifest, `src/${this.name}.tsx`)));
  }
}
