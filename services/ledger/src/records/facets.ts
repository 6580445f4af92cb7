import { ERASURE_TYPE } from '@handfast/evidence';
import type { Entry } from './entry.ts';

// Facets are the words by which a record is found: its chain, `kind:decision`, `agent:DID` and so on.

const AGENT = 'agent:';
const AGENT_MEMBERS = ['caller', 'callee', 'did', 'agentId', 'agent', 'subject', 'audience'];

export const agentFacetOf = (agent: string): string => AGENT + agent;

export const agentsIn = (facets: string[]): string[] =>
  facets.flatMap((facet) => (facet.startsWith(AGENT) ? facet.slice(AGENT.length) : []));

/** Only blocks have this one. A record's own bytes say who its actor is. */
export const actorFacetOf = (actor: string): string => `actor:${JSON.stringify(actor)}`;

/** SQL for a record's actor, as JSON. No member before it holds anyone's text. */
export const ACTOR_SQL = `split_part(split_part(bytes, ',"source":', 1), '"actor":', 2)`;

/** A record that later decisions rest on. It goes into an export even from before its range. */
export const GROUNDS = 'grounds';
/** `of` is a chain, an agent's DID, or `all`. */
export const groundsOf = (of: string): string => `${GROUNDS}:${of}`;

export const ERASES_INPUTS = 'erases-inputs';
export const OBSERVED = 'observed';
export const FAILED = 'failed';
export const HELD = 'held';
export const SETTLED = 'settled';
/** The task of a held call that is cancelled has no such reason, so its settlement stands for it. */
export const WITHDRAWN = 'approval_withdrawn';
export const UNDER_WAY = 'under-way';

const isWord = (value: unknown): value is string =>
  typeof value === 'string' && /^\S{1,512}$/.test(value);

function groundedBy({ type, chain, source, data }: Entry): string | undefined {
  if (type === 'EngineChanged') return 'all';
  if (type.startsWith('Connection')) return chain;
  return source.log === 'identity' && isWord(data.did) ? data.did : undefined;
}

/** All that happens on a connection is of its parties, so `inherited` carries them along a chain. */
export function facetsOf(entry: Entry, inherited: string[]): string[] {
  const { chain, kind, type, data } = entry;
  const facets = new Set([chain, `kind:${kind}`]);
  if (isWord(data.decision)) facets.add(`decision:${data.decision}`);
  if (kind === 'decision' && data.observed) facets.add(OBSERVED);
  if (kind === 'decision' && data.held) facets.add(HELD);
  if (type === 'ApprovalSettled') facets.add(SETTLED);
  if (type === 'ApprovalSettled' && data.outcome === 'withdrawn') facets.add(`reason:${WITHDRAWN}`);
  if (kind === 'count') facets.add('decision:deny');
  if (data.underWay) facets.add(UNDER_WAY);
  if (data.state === 'TASK_STATE_FAILED') facets.add(FAILED);
  if (isWord(data.reason)) facets.add(`reason:${data.reason}`);
  if (type === ERASURE_TYPE) facets.add(ERASES_INPUTS);

  for (const named of [data, data.terms] as (Record<string, unknown> | undefined)[]) {
    for (const member of AGENT_MEMBERS) {
      if (isWord(named?.[member])) facets.add(agentFacetOf(named[member]));
    }
  }
  if (chain.startsWith('connection:'))
    for (const facet of inherited) if (facet.startsWith(AGENT)) facets.add(facet);

  const grounded = groundedBy(entry);
  if (grounded) facets.add(GROUNDS).add(groundsOf(grounded));
  return [...facets];
}
