import { parseJson } from '@handfast/a2a';
import { HandfastError, messageOf } from '@handfast/errors';
import type { OutboundResponse, Requester } from '@handfast/outbound';
import { withTlsHint } from './tls-failures.ts';

const MAX_CARD_BYTES = 256 * 1024;
const CARD_TIMEOUT_MS = 5_000;
/** The second is where A2A put the card before 0.3. */
const CARD_PATHS = ['.well-known/agent-card.json', '.well-known/agent.json'];
const MAX_PARENTS = 3;
const NEEDS_CREDENTIAL =
  ' Give its credential and, unless that is a bearer, the header that carries it.';

export interface FoundCard {
  json: unknown;
  bytes: Buffer;
  cardUrl: URL;
}

/** Where the card may be, if `given` is the agent's card, its base URL or its endpoint. */
function candidatesFor(given: URL): URL[] {
  if (given.pathname.endsWith('.json')) return [given];
  const segments = given.pathname.split('/').filter(Boolean);
  const depths = [...Array(segments.length + 1).keys()].filter(
    (depth) => depth < MAX_PARENTS || depth === segments.length,
  );
  const wellKnown = depths.reverse().flatMap((depth) =>
    CARD_PATHS.map((path) => {
      const cardUrl = new URL(given);
      cardUrl.pathname = [...segments.slice(0, depth), path].join('/');
      return cardUrl;
    }),
  );
  return [...wellKnown, given];
}

export function fetchCard(
  link: Requester,
  url: string,
  credential: Record<string, string> = {},
): Promise<OutboundResponse> {
  return link.request({
    url,
    headers: { accept: 'application/json', 'a2a-version': '1.0', ...credential },
    timeoutMs: CARD_TIMEOUT_MS,
    maxBytes: MAX_CARD_BYTES,
  });
}

export async function findCard(link: Requester, given: URL): Promise<FoundCard> {
  const misses: string[] = [];
  let hint = '';
  for (const cardUrl of candidatesFor(given)) {
    const { status, body } = await fetchCard(link, cardUrl.href).catch((error: unknown) => {
      throw withTlsHint(cardUrl.href, error);
    });
    if (status === 401 || status === 403) hint = NEEDS_CREDENTIAL;
    try {
      if (status !== 200) throw new Error(`HTTP ${status}`);
      return { json: parseJson(body), bytes: body, cardUrl };
    } catch (error) {
      misses.push(`${cardUrl.pathname} (${messageOf(error)})`);
    }
  }
  const message = `No agent card was found at ${given.origin}. Tried ${misses.join(', ')}.${hint}`;
  throw new HandfastError('upstream_invalid', message);
}
