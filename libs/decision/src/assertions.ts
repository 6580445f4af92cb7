import type { Message } from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '@handfast/arp';
import { ActorChain, Evidence } from '@handfast/arpa';
import { sha256 } from '@handfast/evidence';
import { canonicalJson } from '@handfast/json';
import { z } from 'zod';
import { comparableAmount } from './amounts.ts';
import { Claim } from './cedar-requests.ts';

const Term = z.string().max(600).optional().catch(undefined);

/** What a typed action's context says that a grant can limit. Anything unreadable is absent. */
const Particulars = z.object({
  currency: Term,
  purpose: Term,
  jurisdiction: Term,
});

/** What a message asserts that the registry has a view on. A plain call has none. */
export const Assertions = z.object({
  request: z
    .object({
      action: z.string(),
      resource: z.string(),
      purpose: z.string().optional(),
      jurisdiction: z.string().optional(),
      amount: z.object({ value: z.number(), currency: z.string().optional() }).optional(),
    })
    .optional(),
  actors: z
    .object({
      chain: ActorChain.nullable(),
      digest: z.string(),
      evidence: z.array(Evidence.nullable()),
    })
    .optional(),
});
export type Assertions = z.infer<typeof Assertions>;

export function requestAssertedBy({ metadata }: Message): Assertions['request'] {
  const { data: claim } = Claim.safeParse(metadata?.[ARP_EXTENSION_URI]);
  if (!claim) return undefined;
  const { currency, purpose, jurisdiction } = Particulars.parse(claim.context);
  const value = comparableAmount(claim.context['amount']);
  return {
    action: claim.action,
    resource: `${claim.resource.type}:${claim.resource.id}`,
    purpose,
    jurisdiction,
    amount: value === undefined ? undefined : { value, currency: currency?.toUpperCase() },
  };
}

/** The digest is of what arrived, since a rewritten chain cannot be told from a true one later. */
export function actorsAssertedBy({
  metadata,
}: Message): Omit<NonNullable<Assertions['actors']>, 'evidence'> | undefined {
  const sent = metadata?.['actorChain'] ?? undefined;
  if (sent === undefined) return undefined;
  return { chain: ActorChain.safeParse(sent).data ?? null, digest: sha256(canonicalJson(sent)) };
}
