import { parseJson, readRuntimeCard, type RuntimeCard } from '@handfast/a2a';
import { HandfastError, messageOf } from '@handfast/errors';
import type { GuardedClient, OutboundResponse } from '@handfast/outbound';

const MAX_CARD_BYTES = 256 * 1024;
const CARD_TIMEOUT_MS = 5_000;
/** The second is where A2A put the card before 0.3. */
const CARD_PATHS = ['.well-known/agent-card.json', '.well-known/agent.json'];
const MAX_PARENTS = 3;
const NEEDS_CREDENTIAL =
  ' Give its credential with --credential-file and, unless it is a bearer, --credential-header.';

/** Where the card may be, if `given` is the agent's card, its base URL or its endpoint. */
function candidatesFor(given: URL): { cardUrl: URL; givenIsEndpoint: boolean }[] {
  const itself = { cardUrl: given, givenIsEndpoint: false };
  if (given.pathname.endsWith('.json')) return [itself];
  const segments = given.pathname.split('/').filter(Boolean);
  const depths = [...Array(segments.length + 1).keys()].filter(
    (depth) => depth < MAX_PARENTS || depth === segments.length,
  );
  const wellKnown = depths.reverse().flatMap((depth) =>
    CARD_PATHS.map((path) => {
      const cardUrl = new URL(given);
      cardUrl.pathname = [...segments.slice(0, depth), path].join('/');
      return { cardUrl, givenIsEndpoint: depth < segments.length };
    }),
  );
  return [...wellKnown, itself];
}

function endpointOf(card: RuntimeCard, cardUrl: URL): URL {
  const endpoint = URL.parse(card.interface.url, cardUrl.href);
  if (!endpoint || !/^https?:$/.test(endpoint.protocol)) {
    throw new HandfastError('card_invalid', "The url of the card's interface is not an HTTP URL.");
  }
  // Servers often put the address that they listen on in their card.
  if (['0.0.0.0', '[::]'].includes(endpoint.hostname)) endpoint.hostname = cardUrl.hostname;
  return endpoint;
}

export function fetchCard(
  client: GuardedClient,
  url: string,
  credentials: Record<string, string>,
): Promise<OutboundResponse> {
  return client.request({
    url,
    headers: { accept: 'application/json', 'a2a-version': '1.0', ...credentials },
    timeoutMs: CARD_TIMEOUT_MS,
    maxBytes: MAX_CARD_BYTES,
  });
}

/** Gives the runtime's card and the endpoint to call. */
export async function discoverRuntime(
  client: GuardedClient,
  given: URL,
  credentials: Record<string, string>,
): Promise<{ url: string; card: RuntimeCard; cardUrl: string; bytes: Buffer }> {
  const misses: string[] = [];
  let hint = '';
  for (const { cardUrl, givenIsEndpoint } of candidatesFor(given)) {
    const { status, body } = await fetchCard(client, cardUrl.href, credentials);
    if (status === 401 || status === 403) hint = NEEDS_CREDENTIAL;
    let json: unknown;
    try {
      if (status !== 200) throw new Error(`HTTP ${status}`);
      json = parseJson(body);
    } catch (error) {
      misses.push(`${cardUrl.pathname} (${messageOf(error)})`);
      continue;
    }
    const card = readRuntimeCard(json);
    const url = (givenIsEndpoint ? given : endpointOf(card, cardUrl)).href;
    return { url, card, cardUrl: cardUrl.href, bytes: body };
  }
  const message = `No agent card was found at ${given.origin}. Tried ${misses.join(', ')}.${hint}`;
  throw new HandfastError('upstream_invalid', message);
}
