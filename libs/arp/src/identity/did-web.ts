import { mirrorHostOf } from './hosts.ts';

const HOST = /^([a-z0-9-]+(\.[a-z0-9-]+)*|%5B(%3A|[0-9a-f])+%5D)(%3A\d{1,5})?$/i;
const SEGMENT = /^([\w.-]|%[0-9a-f]{2})+$/i;

export function isLoopback({ hostname }: Pick<URL, 'hostname'>): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/**
 * The URLs, each with a trailing slash, under which a did:web may publish its documents, in the
 * order to try them: its name, then its mirror. Only a loopback host may use plain HTTP.
 */
export function baseUrlsOf(did: string, mirrorSuffix?: string): URL[] {
  const [scheme, method, host = '', ...segments] = did.split(':');
  if (scheme !== 'did' || method !== 'web' || !HOST.test(host)) return [];
  if (!segments.every((segment) => SEGMENT.test(segment))) return [];
  const path = ['', ...segments, ''].join('/');
  const named = URL.parse(`https://${decodeURIComponent(host)}${path}`);
  // A path that the parser rewrites has dot segments, and so names another identity's folder.
  if (named?.pathname !== path) return [];
  if (isLoopback(named)) return [named, new URL(`http://${decodeURIComponent(host)}${path}`)];
  const mirror = mirrorHostOf(named.host, mirrorSuffix);
  return mirror ? [named, new URL(`https://${mirror}${path}`)] : [named];
}

export function didDocumentUrlOf(baseUrl: URL): string {
  return new URL(baseUrl.pathname === '/' ? '.well-known/did.json' : 'did.json', baseUrl).href;
}
