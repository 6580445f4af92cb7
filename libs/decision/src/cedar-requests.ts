import { isObject } from '@handfast/a2a';
import type { Terms } from '@handfast/arp';
import type { CedarRequest, Entity } from '@handfast/cedar';
import { digitsOf } from '@handfast/json';
import { z } from 'zod';
import { AMOUNT_KEYS } from './amounts.ts';
import { VARIABLES } from './fields.ts';
import type { Membership } from './membership.ts';
import { type UserFacts, userIn } from './user.ts';

/** Only the gateway may set these. */
const GATEWAY_KEYS = new Set(Object.keys(VARIABLES.context.members));
const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

/** Converting an object can throw, and its members are the caller's to choose. */
const isNegative = (amount: unknown): boolean =>
  typeof amount === 'object' ? digitsOf(amount)?.[0] === '-' : Number(amount) < 0;

const Name = z.string().min(1).max(256);
const Attributes = z.record(z.string(), z.unknown()).refine(isObject);
const EntityReference = z
  .string()
  .max(512)
  .regex(/^[^:]+:./s)
  .transform((text): Entity => {
    const colon = text.indexOf(':');
    return { type: text.slice(0, colon), id: text.slice(colon + 1) };
  });

/** A typed action, as a caller names it in the message's metadata. */
export const Claim = z.object({
  action: Name,
  resource: z
    .union([EntityReference, z.object({ type: Name, id: Name, attrs: Attributes.optional() })])
    .default({ type: 'Resource', id: 'default' }),
  context: Attributes.refine(
    (context) => !AMOUNT_KEYS.some((key) => isNegative(context[key])),
  ).default({}),
});
export type Claim = z.infer<typeof Claim>;

export const PLAIN_MESSAGE: Claim = {
  action: 'relay_to_principal',
  resource: { type: 'Principal', id: 'self' },
  context: {},
};

export function cedarRequestOf(
  claim: Claim,
  terms: Terms,
  time: string,
  content: unknown,
  counters?: Record<string, number>,
  { membership, user: facts }: { membership?: Membership; user?: UserFacts } = {},
): CedarRequest {
  const [date, user] = [new Date(time), userIn(facts)];
  return {
    principal: {
      type: 'Agent',
      id: terms.audience,
      // `owner_did` is the callee's owner, as in the reference ARP. `owner` is the caller's.
      attrs: {
        connection_id: terms.connection_id,
        owner_did: terms.issuer,
        ...membership,
        user: user && { sub: user.sub, issuer: user.issuer, groups: user.groups },
      },
    },
    action: claim.action,
    resource: claim.resource,
    context: {
      ...Object.fromEntries(
        Object.entries(claim.context).filter(([key]) => !GATEWAY_KEYS.has(key)),
      ),
      ...counters,
      call: content,
      callee: terms.subject,
      time: {
        unix: Math.floor(date.getTime() / 1000),
        hour: date.getUTCHours(),
        weekday: WEEKDAYS[date.getUTCDay()],
      },
    },
  };
}
