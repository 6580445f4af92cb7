import { Obligation } from '@handfast/arp';
import { z } from 'zod';

export const STATEMENT_HEADER = 'handfast-statement';
export const STATEMENT_TYPE = 'handfast-statement+jwt';
/** Of a call that rests on no signed terms. A runtime that checks statements must opt in to it. */
export const OBSERVED_STATEMENT_TYPE = 'handfast-observed+jwt';

/** The end user whose token came with a call. `issuer` is the gateway's name for `iss`. */
export const NamedUser = z.object({ sub: z.string(), iss: z.string(), issuer: z.string() });

/** The claims of the JWT in which the gateway tells a runtime what it has allowed. */
export const StatementClaims = z.object({
  v: z.literal(1),
  /** The gateway's public URL. */
  iss: z.string(),
  /** The caller's DID. In an observed call it may be `anonymous`. */
  sub: z.string(),
  /** The DID of the agent that is called. */
  aud: z.string(),
  iat: z.int(),
  exp: z.int(),
  connection_id: z.string(),
  user: NamedUser.optional(),
  action: z.string(),
  obligations: z.array(Obligation),
});
export type StatementClaims = z.infer<typeof StatementClaims>;
