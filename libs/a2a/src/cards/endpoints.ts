// Where an agent may be, given where its card was found and what the card says. A server seldom
// knows the address at which others reach it, so the card's word is one guess among several.

/** What a request that asks for no work brought, from the least to the most. */
export const SIGNS = ['nothing', 'http', 'guarded', 'rpc', 'a2a'] as const;
export type Sign = (typeof SIGNS)[number];

export interface Trial {
  url: string;
  /** The least sign on which it is taken. */
  needs: Sign;
}

export interface Clues {
  /** The address that the operator gave. */
  given: URL;
  /** Where the card was found. */
  cardUrl: URL;
  /** The card's word, which may be empty. */
  named: string;
  /** Whether calls will carry a secret. */
  hasSecret: boolean;
}

const WELL_KNOWN = /\/\.well-known\/.*/;
const LISTENING = /^(0\.0\.0\.0|\[::\])$/;
const LOOPBACK = /^(127\.[\d.]+|\[::1\]|\[::ffff:7f[\da-f:]+\]|(.+\.)?localhost\.?)$/;

const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);

/** Gives nothing for a placeholder, or for what is no HTTP address. */
function urlIn(named: string, cardUrl: URL): URL | undefined {
  if (!named || /[<>{}\s]/.test(named)) return undefined;
  const lacksScheme = /^([\w.-]+|\[[\da-f:]+\]):\d+(\/|$)/i.test(named);
  const url = URL.parse(lacksScheme ? `http://${named}` : named, cardUrl.href);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  url.username = url.password = url.hash = '';
  return url;
}

/** The folder that holds the card, without a last slash. An ingress may have put it in front. */
function prefixOf({ given, cardUrl }: Clues): string {
  if (WELL_KNOWN.test(cardUrl.pathname)) return cardUrl.pathname.replace(WELL_KNOWN, '');
  return given.pathname.replace(/\/([^/]*\.json)?$/, '');
}

/** `/api/a2a` and `/a2a/desk` give `/api/a2a/desk`. */
function under(prefix: string, path: string): string {
  const [outer, inner] = [segmentsOf(prefix), segmentsOf(path)];
  const start = outer.findIndex((_, at) => outer.slice(at).every((one, n) => one === inner[n]));
  return ['', ...(start < 0 ? outer : outer.slice(0, start))].join('/') + path;
}

/** The card's path at the operator's origin, with the prefix and without, and then the base itself. */
function ownEndpointsOf(clues: Clues, named: URL | undefined): string[] {
  const { given } = clues;
  const prefix = prefixOf(clues);
  const at = (pathname: string, search: string): string =>
    Object.assign(new URL(given.origin), { pathname, search }).href;
  const base = at(given.pathname === prefix ? prefix : `${prefix}/`, given.search);
  if (!named) return [base];
  const { pathname } = named;
  const search = named.search || given.search;
  if (pathname === '/') return [base];
  return [...new Set([at(under(prefix, pathname), search), at(pathname, search), base])];
}

/** Such an address would reach the gateway's own machine, or bypass the TLS that was asked for. */
function cannotBeRight(named: URL, { given, hasSecret }: Clues): boolean {
  if (LOOPBACK.test(named.hostname) && !LOOPBACK.test(given.hostname)) return true;
  const isPlain = given.protocol === 'https:' && named.protocol === 'http:';
  return isPlain && (hasSecret || named.host === given.host);
}

const trialsOf = (urls: string[], needs: Sign): Trial[] => urls.map((url) => ({ url, needs }));

/** What to try, in order, and what to take if no trial succeeds. */
export function guessEndpoints(clues: Clues): { trials: Trial[]; otherwise: string } {
  const { given, cardUrl, hasSecret } = clues;
  const isWellKnown = WELL_KNOWN.test(cardUrl.pathname);
  // The card was found above the given path, so that path is no base.
  const depthOf = (path: string): number => segmentsOf(path).length;
  const isAbove = !WELL_KNOWN.test(given.pathname) && isWellKnown;
  const named = urlIn(clues.named, cardUrl);
  if (isAbove && depthOf(prefixOf(clues)) < depthOf(given.pathname)) {
    const isNamed = named?.href === given.href;
    return { trials: trialsOf(isNamed ? [] : [given.href], 'guarded'), otherwise: given.href };
  }

  const own = ownEndpointsOf(clues, named);
  const [likeliest = given.href] = own;
  const isInner = !!named && (LISTENING.test(named.hostname) || LOOPBACK.test(named.hostname));
  if (named && LISTENING.test(named.hostname)) named.hostname = given.hostname;
  const atOwn = [...trialsOf(own, 'a2a'), ...trialsOf(own, 'rpc')];
  if (!named || cannotBeRight(named, clues))
    return { trials: [...atOwn, ...trialsOf(own, 'guarded')], otherwise: likeliest };

  const { href } = named;
  if (named.origin === given.origin) {
    // The server that gave the card has just answered, and the card knows the path to it.
    if (!isWellKnown || under(prefixOf(clues), named.pathname) === named.pathname)
      return { trials: [], otherwise: href };
    const both = [likeliest, href];
    const trials = [...trialsOf(both, 'a2a'), ...trialsOf(both.toReversed(), 'guarded')];
    return { trials, otherwise: href };
  }
  const elsewhere: Trial = { url: href, needs: 'http' };
  // Whatever listens on an inner port here may well be another agent.
  if (isInner)
    return { trials: [...atOwn, ...trialsOf(own, 'guarded'), elsewhere], otherwise: likeliest };
  // A card in some other place may be one of many, in a directory.
  const first = !isWellKnown ? [elsewhere] : hasSecret ? [] : trialsOf([href], 'a2a');
  const trials = [...first, ...trialsOf(own, 'a2a'), elsewhere, ...trialsOf(own, 'guarded')];
  return { trials, otherwise: likeliest };
}

/** Where a card points, as far as that can be right, without asking anyone. */
export function endpointAsNamed(clues: Clues): string {
  const { trials, otherwise } = guessEndpoints(clues);
  return trials.find(({ needs }) => needs === 'http')?.url ?? otherwise;
}
