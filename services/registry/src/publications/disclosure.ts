import type { Publication } from '@handfast/arpa';
import type { PublishCard, RequestOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';

type Disclosure = Pick<Publication, 'disclosureClass' | 'tenant' | 'grantees'>;

/** What a request leaves unsaid stays as it was, so publishing again never makes a card public. */
export function disclosureOf(
  { disclosure, tenant, grantees, writer }: RequestOf<typeof PublishCard>,
  last: Disclosure | undefined,
): Disclosure {
  const disclosureClass = disclosure ?? last?.disclosureClass ?? 'public';
  if (tenant !== undefined && disclosureClass !== 'tenant-specific')
    throw new HandfastError(
      'invalid_request',
      'A tenant is for the disclosure class tenant-specific.',
    );
  if (grantees?.length && disclosureClass !== 'private')
    throw new HandfastError('invalid_request', 'Grantees are for the disclosure class private.');
  if (disclosureClass === 'private')
    return { disclosureClass, grantees: grantees ?? last?.grantees };
  if (disclosureClass !== 'tenant-specific') return { disclosureClass };

  const audience = tenant ?? writer.tenant ?? last?.tenant;
  if (!audience)
    throw new HandfastError(
      'invalid_request',
      'A tenant-specific card needs a tenant. Name one, or use a key that has one.',
    );
  if (writer.role !== 'admin' && audience !== writer.tenant)
    throw new HandfastError('not_permitted', 'A publisher may publish only to its own tenant.');
  return { disclosureClass, tenant: audience };
}
