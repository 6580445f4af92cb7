import {
  type Catalog,
  checkScopes,
  compileEach,
  consentOf,
  isDefinedIn,
  OWN_CEDAR,
  Scope,
} from '@handfast/arp';
import type { PlainTerms } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { describeObligations, type RecordedMessages } from '@handfast/obligations';
import { isStandIn } from './peer-dids.ts';
import type { Offered } from './connection.ts';

type Worded = Pick<Offered, 'terms' | 'scopes' | 'partner' | 'erasesMessages'>;

function messagesUnder({ terms, partner, erasesMessages }: Worded): RecordedMessages {
  if (partner === terms.subject && !isStandIn(partner)) return 'elsewhere';
  return erasesMessages ? 'erased' : 'kept';
}

/** A scope may have been changed or removed since the terms were signed. */
function isAsCatalogued({ terms, scopes }: Worded, catalog: Catalog): boolean {
  try {
    return checkScopes({ ...terms, scope_selections: scopes }, catalog).ok;
  } catch (error) {
    if (hasCode(error, 'scope_invalid')) return false;
    throw error;
  }
}

/**
 * Words for the rules that the catalog gives to the byte, and for no others. A scope that is not in
 * our `own` catalog is the proposer's, whose rating of it is not believed.
 */
export function plainTermsOf(worded: Worded, catalog: Catalog, own = catalog): PlainTerms {
  const { terms, scopes } = worded;
  const known = isAsCatalogued(worded, catalog) ? scopes.filter(({ id }) => id !== OWN_CEDAR) : [];
  const granted = compileEach(known, terms.audience, catalog).map(({ scope }) => scope);
  const areOurs = granted.every((scope) => isDefinedIn(own, scope));
  const risks = areOurs ? granted.map(({ risk }) => risk) : [];
  return {
    consent: [
      ...consentOf(known, catalog, own),
      ...describeObligations(terms.obligations, messagesUnder(worded)),
    ],
    risk: Scope.shape.risk.options.findLast((risk) => risks.includes(risk)) ?? null,
    hasOtherRules: known.length < scopes.length || !areOurs,
  };
}
