import {
  isObject,
  type JsonObject,
  readRuntimeCard,
  type RuntimeCard,
  verifyCard,
} from '@handfast/a2a';
import { HandfastError } from '@handfast/errors';
import { ARP_EXTENSION_URI } from '../extension.ts';

export function arpParamsOf({ capabilities }: RuntimeCard): JsonObject | undefined {
  const extension = capabilities?.extensions?.find(({ uri }) => uri === ARP_EXTENSION_URI);
  return extension && (extension.params ?? {});
}

/**
 * Reads the card that was fetched from `url` for a DID, whose `keys` come from its own document.
 * A token goes where the card says, so an unsigned card may name only the host that served it.
 */
export function readCardOfDid(
  json: unknown,
  { did, url, keys }: { did: string; url: string; keys: ReadonlyMap<string, Uint8Array> },
): RuntimeCard {
  const refuse = (why: string): HandfastError =>
    new HandfastError('card_invalid', `The card of ${did} is refused: ${why}.`);
  if (!isObject(json)) throw refuse('it is not a JSON object');
  const verdict = verifyCard(json, keys);
  if (!verdict.ok && verdict.reason !== 'no_signature')
    throw refuse(`its signature does not verify with that DID's keys (${verdict.reason})`);
  const card = readRuntimeCard(verdict.ok ? verdict.covered : json);
  if ((arpParamsOf(card)?.['did'] ?? did) !== did) throw refuse('it describes another agent');
  if (!card.interface.url) throw refuse('it names no endpoint');
  const endpoint = URL.parse(card.interface.url, url);
  const served = new URL(url);
  if (endpoint?.protocol !== 'https:' && endpoint?.protocol !== served.protocol)
    throw refuse('its endpoint is not an https URL');
  if (!verdict.ok && endpoint.origin !== served.origin)
    throw refuse('it is unsigned, and its endpoint is on another host');
  return { ...card, interface: { ...card.interface, url: endpoint.href } };
}
