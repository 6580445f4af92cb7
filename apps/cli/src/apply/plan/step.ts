import type { Proposal } from '@handfast/arp';
import type { DecisionInputs } from '@handfast/decision';
import { isDeepStrictEqual } from 'node:util';
import type { Arguments } from '../../admin/client.ts';
import type { Located } from '../manifest/manifest.ts';
import type { Expiry } from '../manifest/schema.ts';
import type { Problem } from '../problems.ts';

export type Kind = 'agent' | 'guardrail' | 'grant' | 'connection' | 'peer';

/** `held`: the entry is not applied, since that would undo what an operator has stopped. */
export type Action = 'create' | 'update' | 'unchanged' | 'held' | 'remove';

export type Work =
  | { type: 'addAgent'; input: Arguments<'addAgent'> }
  | { type: 'changeAgent'; agent: string; refresh?: Arguments<'refreshAgent'>; returns: boolean }
  | { type: 'setGuardrail'; input: Arguments<'setGuardrail'> }
  | { type: 'issueGrant'; input: Arguments<'issueGrant'>; expires: Expiry }
  | { type: 'reachPeer'; input: Arguments<'addPeer'> }
  | { type: 'addPeer'; offer: Arguments<'addPeer'>; expires: Expiry; draft: Proposal }
  | {
      type: 'connect';
      offer: Arguments<'proposeConnection'>;
      expires: Expiry;
      ifEarlier: number;
      /** The terms that the offer will give, and the runtime that will have to meet them. */
      draft: Proposal;
      runtime: DecisionInputs['runtime'];
    };

/** What is to become of one entry, or of something that has lost its entry. */
export interface Step {
  entry: Located;
  kind: Kind;
  name: string;
  action: Action;
  /** Of what exists. */
  id?: string;
  /** All the grants or connections that the entry stands for, ended ones too. */
  covers?: string[];
  /** The agents whose own steps must work first. */
  needs?: string[];
  /** Set where there is no entry. */
  isOrphan?: boolean;
  /** The fields that differ. */
  changes?: string[];
  note?: string;
  /** What the gateway foresees for the change. */
  warnings?: string[];
  work?: Work;
  /** Superseded grants, or abandoned invitations, to revoke once the work is done. */
  retires?: string[];
}

/** An entry has no step and no problem if it names an agent whose own entry is at fault. */
export type Planned = Step | Problem[];

export function differences(pairs: Record<string, [unknown, unknown]>): string[] {
  return Object.entries(pairs).flatMap(([field, [a, b]]) => (isDeepStrictEqual(a, b) ? [] : field));
}

/** For a list whose order means nothing. */
export const asSet = (items: string[] = []): Set<string> => new Set(items);
