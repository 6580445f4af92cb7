import { jsonIn } from '@handfast/a2a';
import { baseUrlsOf, DidDocument, didDocumentUrlOf } from '@handfast/arp';
import type { ReplyOf, ResolveDid } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { GuardedClient } from '../client.ts';

const TIMEOUT_MS = 4_000;
const MAX_DOCUMENT_BYTES = 64 * 1024;

export type Resolution = ReplyOf<typeof ResolveDid>;

export function unresolved(did: string, why: string, retryable = false): Resolution {
  return { document: null, failure: { message: `${did} cannot be resolved. ${why}`, retryable } };
}

/** A host that answers has the last word: the mirror is tried only if the name cannot be reached. */
export async function fetchDocument(
  client: Pick<GuardedClient, 'request'>,
  did: string,
  mirrorSuffix: string | undefined,
): Promise<Resolution> {
  let outcome = unresolved(did, 'It is not a well-formed did:web.');
  for (const baseUrl of baseUrlsOf(did, mirrorSuffix)) {
    const url = didDocumentUrlOf(baseUrl);
    try {
      const { status, body } = await client.request({
        url,
        headers: { accept: 'application/did+json, application/json' },
        timeoutMs: TIMEOUT_MS,
        maxBytes: MAX_DOCUMENT_BYTES,
      });
      if (status !== 200) {
        return unresolved(did, `${url} answered HTTP ${status}.`, status >= 500 || status === 429);
      }
      const document = DidDocument.safeParse(jsonIn(body)).data;
      if (document?.id === did) return { document, baseUrl: baseUrl.href };
      return unresolved(did, `${url} is not its DID document.`);
    } catch (error) {
      if (!(error instanceof HandfastError)) throw error;
      if (error.code === 'limit_exceeded') return unresolved(did, error.message);
      outcome = unresolved(did, error.message, error.code !== 'address_refused');
    }
  }
  return outcome;
}
