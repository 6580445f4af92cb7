import type { GuardrailVersion } from '@handfast/contracts';
import { referenceOf } from '../parts/links.tsx';

/** A version is its text and the agent that it guards. With no agent, it guards all. */
export interface Draft {
  source: string;
  agent: string;
}

const EXAMPLE = `// Nobody may send an agent a file.
forbid (principal, action, resource)
when { context.call.kinds.contains("file") };
`;

export const draftOf = (version?: GuardrailVersion): Draft => ({
  source: version?.source ?? EXAMPLE,
  agent: referenceOf(version?.agent ?? ''),
});

export const guardedBy = ({ agent }: Draft): string | undefined => agent.trim() || undefined;

export const isSame = (one: Draft, other: Draft): boolean =>
  one.source === other.source && guardedBy(one) === guardedBy(other);
