import { signedTextOf, type Terms } from '@handfast/arp';
import { sha256 } from '@handfast/evidence';

export function termsDigestOf(terms: Terms): string {
  return sha256(signedTextOf(terms));
}

/**
 * Both signatures were verified when the connection was accepted. So a token is genuine exactly when
 * it has the same terms and these same signatures, and what is stored yields no usable token.
 */
export function tokenDigestOf(
  sigs: Record<string, string>,
  issuer: string,
  countersigner: string,
): string {
  return sha256(JSON.stringify([sigs[issuer], sigs[countersigner]]));
}
