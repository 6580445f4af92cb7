// A2A's actor chain proposal, as ARPA's profile evaluates it.
import { z } from 'zod';
import type { AuthorityRequest } from './authority.ts';
import { Chain } from './grant.ts';
import { type Evaluation, evaluateChain, Standing } from './standing.ts';

const MAX_ACTORS = 16;

const Text = z.string().min(1).max(600);
const Identity = z.object({ iss: Text.optional(), sub: Text });

export const ActorChain = z.object({
  origin: Identity,
  actors: z
    .array(
      Identity.extend({ scopes: z.array(Text).max(64).optional(), proof_ref: Text.optional() }),
    )
    .min(1)
    .max(MAX_ACTORS),
});
export type ActorChain = z.infer<typeof ActorChain>;

/** The grant that a `proof_ref` names: its digest, its delegation chain and its holder. */
export const Evidence = z.object({
  digest: z.string(),
  chain: Chain,
  holder: Standing.extend({ did: z.string() }),
});
export type Evidence = z.infer<typeof Evidence>;

export const ActorChainEvaluation = z.object({
  lineage_well_formed: z.boolean(),
  evidence_resolution: z.enum(['not-supplied', 'unresolvable', 'invalid', 'resolvable']),
  authority_decision: z.enum([
    'permit',
    'deny',
    'indeterminate',
    'revoked',
    'expired',
    'not-evaluated',
  ]),
  effect_admission: z.enum(['permit', 'deny']),
  context_binding: z.enum(['present', 'missing', 'not-applicable']),
  received_chain_digest: z.string(),
});
export type ActorChainEvaluation = z.infer<typeof ActorChainEvaluation>;
type Decision = ActorChainEvaluation['authority_decision'];

export const proofRefOf = (recordId: string, digest: string): string => `${recordId}#${digest}`;
export const recordIdOfProof = (proofRef: string): string => proofRef.split('#')[0] ?? '';

export interface ChainFacts {
  /** Null when what arrived does not have the shape of a chain. */
  chain: ActorChain | null;
  digest: string;
  /** For each actor, what its `proof_ref` was found to name. */
  evidence: (Evidence | null)[];
}

function narrows({ actors }: ActorChain): boolean {
  return actors
    .slice(1)
    .every(({ scopes = [] }, index) =>
      scopes.every((name) => actors[index]?.scopes?.includes(name)),
    );
}

function resolutionOf({
  chain,
  evidence,
}: ChainFacts): ActorChainEvaluation['evidence_resolution'] {
  const states = (chain?.actors ?? []).map(({ proof_ref: ref }, index) => {
    const found = evidence[index];
    if (ref === undefined) return 'not-supplied';
    if (!found) return 'unresolvable';
    return ref === proofRefOf(recordIdOfProof(ref), found.digest) ? 'resolvable' : 'invalid';
  });
  const worstFirst = ['invalid', 'unresolvable', 'not-supplied', 'resolvable'] as const;
  return worstFirst.find((state) => states.includes(state)) ?? 'not-supplied';
}

/** Each grant must be from this origin to this hop, and the last hop must be who is calling. */
function isBound({ origin, actors }: ActorChain, evidence: Evidence[], callerId: string): boolean {
  return (
    evidence.at(-1)?.holder.agentId === callerId &&
    evidence.every(
      ({ chain, holder }, index) =>
        chain.at(-1)?.subject.principal === origin.sub &&
        [holder.agentId, holder.did].includes(actors[index]?.sub ?? ''),
    )
  );
}

function decisionOf({ decision, reason_codes: codes }: Evaluation): Decision {
  if (decision === 'allow') return 'permit';
  if (codes.includes('authority_revoked')) return 'revoked';
  if (codes.includes('authority_expired')) return 'expired';
  return decision === 'indeterminate' ? decision : 'deny';
}

/** A hop's grant must cover each scope that the hop states, or with none, the call itself. */
function authorityOf(
  { actors }: ActorChain,
  found: Evidence[],
  request: AuthorityRequest,
): Decision {
  const decisions = found.flatMap(({ chain, holder }, index) => {
    const { scopes = [] } = actors[index] ?? {};
    return (scopes.length > 0 ? scopes : [request.action]).map((action) =>
      decisionOf(evaluateChain(holder, chain, { ...request, action })),
    );
  });
  const worstFirst = ['revoked', 'expired', 'deny', 'indeterminate'] as const;
  return worstFirst.find((decision) => decisions.includes(decision)) ?? 'permit';
}

export function evaluateActorChain(
  facts: ChainFacts,
  callerId: string,
  request: AuthorityRequest,
): ActorChainEvaluation {
  const { chain } = facts;
  const wellFormed = chain !== null && narrows(chain);
  const resolution = resolutionOf(facts);
  const found = facts.evidence.filter((evidence) => evidence !== null);
  const isResolved = chain !== null && resolution === 'resolvable';
  const bound = isResolved && isBound(chain, found, callerId);

  let decision: Decision = 'indeterminate';
  if (!wellFormed || resolution === 'invalid') decision = 'not-evaluated';
  else if (bound) decision = authorityOf(chain, found, request);
  return {
    lineage_well_formed: wellFormed,
    evidence_resolution: resolution,
    authority_decision: decision,
    effect_admission: decision === 'permit' ? 'permit' : 'deny',
    context_binding: bound ? 'present' : isResolved ? 'missing' : 'not-applicable',
    received_chain_digest: facts.digest,
  };
}

/** One of the profile's labels for why a chain admits nothing. */
export function labelOf(evaluation: ActorChainEvaluation): string {
  const { evidence_resolution: evidence, authority_decision: decision } = evaluation;
  if (!evaluation.lineage_well_formed) return 'malformed';
  if (evidence !== 'resolvable')
    return `evidence-${evidence === 'not-supplied' ? 'missing' : evidence}`;
  if (evaluation.context_binding === 'missing') return 'context-unbound';
  return `authority-${decision === 'deny' ? 'denied' : decision}`;
}
