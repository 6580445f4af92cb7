import { MAX_CARD_BYTES } from '@handfast/arpa';
import { HandfastError } from '@handfast/errors';
import type { RemoteClient } from '@handfast/service';

const TIMEOUT_MS = 10_000;
const MAX_REDIRECTS = 3;

/** Each redirect is a request of its own, and so has its address checked. */
export async function fetchCard(client: RemoteClient, source: string): Promise<Buffer> {
  for (let [url, redirects] = [source, 0]; ; redirects += 1) {
    const { status, headers, body } = await client.request({
      url,
      headers: { accept: 'application/json' },
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_CARD_BYTES,
    });
    if (status === 200) return body;
    const next =
      status >= 300 && status < 400 && headers.location && URL.parse(headers.location, url);
    if (!next)
      throw new HandfastError(
        'upstream_invalid',
        `${source} answered with HTTP ${status}, not with a card.`,
      );
    if (redirects === MAX_REDIRECTS)
      throw new HandfastError(
        'upstream_invalid',
        `${source} redirects more often than the limit of ${MAX_REDIRECTS}.`,
      );
    if (/^https:/i.test(url) && next.protocol !== 'https:')
      throw new HandfastError('upstream_invalid', `${source} redirects away from HTTPS.`);
    url = next.href;
  }
}
