import { z } from 'zod';
import {
  type AuthorityEnvelope,
  type AuthorityRequest,
  type AuthorityResult,
  deny,
  evaluateAuthority,
} from './authority.ts';
import { checkDelegation } from './delegation.ts';
import { statusAt } from './expiry.ts';
import { Chain, type Link } from './grant.ts';
import { mayAct, RegistrationStatus } from './lifecycle.ts';
import { checkRecognition, RecognitionState } from './recognition.ts';
import { statusDocumentOf } from './status.ts';

/** All that the registry holds on one agent's authority. Most agents have only a status. */
export const Standing = z.object({
  agentId: z.string(),
  status: RegistrationStatus,
  authority: z
    .object({
      restrictions: z.array(z.string()).optional(),
      /** Of the agent's domain, if one is recorded. */
      recognition: RecognitionState.optional(),
      grants: z.array(Chain).optional(),
    })
    .optional(),
});
export type Standing = z.infer<typeof Standing>;

/** `records` are the ids of the grants and recognitions that settled it. */
export type Evaluation = AuthorityResult & { records: string[] };

function checkRecognitions(recognitions: RecognitionState[], time: string): Evaluation | undefined {
  for (const recognition of recognitions) {
    const code = checkRecognition(recognition, time);
    if (code !== 'recognition_active') return { ...deny(code), records: [recognition.record_id] };
  }
  return undefined;
}

/** The agent's status, its domain's recognition and one envelope. The status is fresh when read. */
export function evaluateEnvelope(
  { agentId, status, authority }: Standing,
  envelope: AuthorityEnvelope | undefined,
  request: AuthorityRequest,
): Evaluation {
  const { time } = request;
  const { recognition, restrictions } = authority ?? {};
  const unrecognised = recognition && mayAct(status) && checkRecognitions([recognition], time);
  if (unrecognised) return unrecognised;
  const known = { agentId, status, restrictions, effectiveAt: time, observedAt: time };
  const result = evaluateAuthority({
    profile: 'B',
    agent_status: statusDocumentOf({ ...known, source: agentId }),
    authority_envelope: envelope,
    request,
  });
  return { ...result, records: [] };
}

/** A link that is stopped, or whose holder is, stops every link below it. */
function checkLinks(chain: Chain, time: string): AuthorityResult | undefined {
  for (const { status, holder, effective_until: until } of chain) {
    if (status !== 'active') return deny(`authority_${status}`);
    if (until && Date.parse(time) >= Date.parse(until)) return deny('authority_expired');
    if (!mayAct(holder)) return deny('delegator_cannot_act');
  }
  const recognitions = chain.flatMap((link) => link.recognitions ?? []);
  return checkRecognitions(recognitions, time) ?? checkDelegation(chain);
}

/** `orphaned`: a grant that it derives from is stopped. `unrecognised`: so is a domain in its chain. */
export const GrantState = z.enum([
  'active',
  'pending',
  'suspended',
  'revoked',
  'expired',
  'orphaned',
  'holder_stopped',
  'unrecognised',
]);
export type GrantState = z.infer<typeof GrantState>;

/** Whether the last grant of a chain can allow anything at this time and, if not, why. */
export function stateOfChain(chain: Chain, time: string): GrantState {
  const { effective_from: from, holder, ...grant } = chain.at(-1) as Link;
  const status = statusAt(grant, Date.parse(time));
  if (status !== 'active') return GrantState.parse(status);
  if (!mayAct(holder)) return 'holder_stopped';
  const fault = checkLinks(chain, time)?.reason_codes[0];
  if (fault) return fault.startsWith('recognition_') ? 'unrecognised' : 'orphaned';
  return Date.parse(time) < Date.parse(from) ? 'pending' : 'active';
}

/** Each link is proven to lie within the one above, so the last is their intersection. */
export function evaluateChain(
  agent: Standing,
  chain: Chain,
  request: AuthorityRequest,
): Evaluation {
  const fault = mayAct(agent.status) ? checkLinks(chain, request.time) : undefined;
  const result = { records: [], ...(fault ?? evaluateEnvelope(agent, chain.at(-1), request)) };
  const isNarrowed = chain.length > 1 && result.reason_codes.includes('within_scope');
  return {
    ...result,
    reason_codes: [...result.reason_codes, ...(isNarrowed ? ['delegation_chain_narrowed'] : [])],
    records: [...chain.map(({ record_id: id }) => id), ...result.records],
  };
}

const BEST_FIRST = ['allow', 'allow_with_conditions', 'indeterminate', 'deny'];

/**
 * One affirmative grant is enough. Of the rest, the answer is that of the first that names the
 * action, so give the newest first.
 */
export function evaluateGrants(
  agent: Standing,
  chains: Chain[],
  request: AuthorityRequest,
): Evaluation {
  const naming = chains.filter((chain) => chain.at(-1)?.action_classes.includes(request.action));
  const [best] = (naming.length > 0 ? naming : chains.slice(0, 1))
    .map((chain) => evaluateChain(agent, chain, request))
    .sort((a, b) => BEST_FIRST.indexOf(a.decision) - BEST_FIRST.indexOf(b.decision));
  return best ?? evaluateEnvelope(agent, undefined, request);
}
