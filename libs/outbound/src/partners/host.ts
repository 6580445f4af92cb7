import { jsonIn } from '@handfast/a2a';
import {
  Acknowledgement,
  BUILT_IN_CATALOG,
  type Catalog,
  catalogOf,
  isLoopback,
  OWN_CEDAR,
  PAIRING_CAPABILITY,
  type PairingMessage,
  readCatalog,
  RevocationList,
  type ScopeSelection,
} from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import type { GuardedClient } from '../client.ts';
import { z } from 'zod';

const FETCH_TIMEOUT_MS = 4_000;
/** The partner resolves our DID, and outwaits its allows, before it answers. */
const POST_TIMEOUT_MS = 15_000;
const MAX_DOCUMENT_BYTES = 256 * 1024;
const MAX_LIST_BYTES = 4 * 1024 * 1024;

const ArpJson = z.object({ capabilities: z.array(z.string()) });
const ArpCard = z.object({ endpoints: z.object({ pairing: z.string() }) });
const Published = z.object({ scopes: z.array(z.looseObject({ id: z.string() })) });
const Failure = z.object({ error: z.string(), message: z.string() });

const valueIn = <Value>(body: Buffer | undefined, schema: z.ZodType<Value>): Value | undefined =>
  schema.safeParse(jsonIn(body)).data;

/** The host that serves another party's documents. `baseUrl` must come from resolving its DID. */
export class PartnerHost {
  constructor(
    private readonly client: Pick<GuardedClient, 'request'>,
    readonly baseUrl: string,
  ) {}

  urlOf(document: string): string {
    return `${this.baseUrl}.well-known/${document}`;
  }

  /** Gives nothing if the host says that there is no such thing. An outage is an error. */
  async fetch(url: string, maxBytes = MAX_DOCUMENT_BYTES): Promise<Buffer | undefined> {
    const headers = { 'a2a-version': '1.0' };
    const { status, body } = await this.client.request({
      url,
      headers,
      timeoutMs: FETCH_TIMEOUT_MS,
      maxBytes,
    });
    if (status >= 500 || status === 429)
      throw new HandfastError('upstream_invalid', `${url} answered HTTP ${status}.`);
    return status === 200 ? body : undefined;
  }

  async revocations(): Promise<RevocationList | undefined> {
    return valueIn(
      await this.fetch(this.urlOf('revocations.json'), MAX_LIST_BYTES),
      RevocationList,
    );
  }

  /** Our own catalog, with whichever of the selected scopes only this host defines. */
  async catalogFor(
    selections: ScopeSelection[],
    own: Catalog = BUILT_IN_CATALOG,
  ): Promise<Catalog> {
    const known = new Set([OWN_CEDAR, ...own.scopes.map(({ id }) => id)]);
    const wanted = new Set(selections.map(({ id }) => id).filter((id) => !known.has(id)));
    if (wanted.size === 0) return own;
    const published = valueIn(
      await this.fetch(this.urlOf('scope-catalog.json'), MAX_LIST_BYTES),
      Published,
    );
    const scopes = published?.scopes.filter(({ id }) => wanted.has(id)) ?? [];
    return scopes.length === 0 ? own : catalogOf([...own.scopes, ...readCatalog({ scopes })]);
  }

  async isHandfast(): Promise<boolean> {
    const arp = valueIn(await this.fetch(this.urlOf('arp.json')), ArpJson);
    return arp?.capabilities.includes(PAIRING_CAPABILITY) ?? false;
  }

  /** Throws `connection_state` if the partner has ended the connection, which no retry will mend. */
  async post(message: PairingMessage): Promise<Acknowledgement> {
    const url = await this.pairingEndpoint();
    const { status, body } = await this.client.request({
      url: url.href,
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(message),
      timeoutMs: POST_TIMEOUT_MS,
      maxBytes: MAX_DOCUMENT_BYTES,
    });
    const acknowledgement = status === 200 && valueIn(body, Acknowledgement);
    if (acknowledgement) return acknowledgement;
    const failure = valueIn(body, Failure);
    throw new HandfastError(
      failure?.error === 'connection_state' ? failure.error : 'upstream_invalid',
      `${url.origin} answered: ${failure?.message.slice(0, 300) ?? `HTTP ${status}.`}`,
    );
  }

  private async pairingEndpoint(): Promise<URL> {
    const card = (await this.isHandfast())
      ? await this.fetch(this.urlOf('arp-card.json'))
      : undefined;
    const url = URL.parse(valueIn(card, ArpCard)?.endpoints.pairing ?? '');
    // An acceptance is a bearer, so it never crosses a network in the clear.
    if (
      url &&
      (url.protocol === 'https:' || (isLoopback(url) && isLoopback(new URL(this.baseUrl))))
    )
      return url;
    throw new HandfastError('upstream_invalid', `${this.baseUrl} takes no pairing messages.`);
  }
}
