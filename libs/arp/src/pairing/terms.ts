import { canonicalJson, portable } from '@handfast/json';
import { z } from 'zod';
import { Did } from '../identity/did.ts';
import { Obligation } from '../scopes/catalog.ts';

const ConnectionId = z.string().regex(/^conn_[\w-]{4,123}$/);

/** What both owners sign. The policies let `audience` call `subject`, whose owner is `issuer`. */
export const Terms = z.object({
  connection_id: ConnectionId,
  issuer: Did,
  subject: Did,
  audience: Did,
  purpose: portable(z.string().min(1)),
  cedar_policies: portable(z.array(z.string()).min(1)),
  obligations: z.array(Obligation).default([]),
  scope_catalog_version: portable(z.string()),
  expires: z.iso.datetime({ offset: true }),
  replaces: ConnectionId.optional(),
});
export type Terms = z.infer<typeof Terms>;

/** Other members of `terms`, such as a token's signatures, are left out. */
export function signedTextOf(terms: Terms): string {
  return canonicalJson(Terms.parse(terms));
}
