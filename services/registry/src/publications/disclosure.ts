import { type Publication, slotOf } from '@handfast/arpa';

import type { PublishCard, RequestOf } from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Observed } from './observations.ts';

type Disclosure = Pick<Publication, 'disclosureClass' | 'tenant' | 'grantees'>;

/** What a request leaves unsaid stays as it was, so publishing again never makes a card public. */
export function disclosureOf(
  { disclosure, tenant, grantees, writer }: RequestOf<typeof PublishCard>,
  last: Disclosure | undefined,
): Disclosure {
  const disclosureClass = disclosure ?? last?.disclosureClass ?? 'public';
  if (tenant !== undefined && disclosureClass !== 'tenant-specific')
    throw invalidRequest('A tenant is for the disclosure class tenant-specific.');
  if (grantees?.length && disclosureClass !== 'private')
    throw invalidRequest('Grantees are for the disclosure class private.');
  if (disclosureClass === 'private')
    return { disclosureClass, grantees: grantees ?? last?.grantees };
  if (disclosureClass !== 'tenant-specific') return { disclosureClass };

  const audience = tenant ?? writer.tenant ?? last?.tenant;
  if (!audience)
    throw invalidRequest(
      'A tenant-specific card needs a tenant. Name one, or use a key that has one.',
    );
  if (writer.role !== 'admin' && audience !== writer.tenant)
    throw new HandfastError('not_permitted', 'A publisher may publish only to its own tenant.');
  return { disclosureClass, tenant: audience };
}

/** A card that is published for fewer must not seem hidden while another class still shows it. */
export function assertNotShownElsewhere(
  current: Publication[],
  disclosure: Disclosure,
  { uri, digest }: Observed,
): void {
  const shown = current.find(
    (one) =>
      slotOf(one) !== slotOf(disclosure) &&
      one.agentCardUri === uri &&
      (one.provenance === 'fetched' || one.cardDigest === digest),
  );
  if (!shown) return;
  const message = `This card is published as ${slotOf(shown)}. To change that, first unpublish ${shown.publicationId}.`;
  throw invalidRequest(message);
}
