import type { Proposal } from '@handfast/arp';
import type { IssuedSubject, Labels, Renewal } from '@handfast/contracts';
import type { DecisionInputs } from '@handfast/decision';
import { isDeepStrictEqual } from 'node:util';
import type { Arguments } from '../../admin/client.ts';
import type { Located } from '../manifest/manifest.ts';
import type { Expiry } from '../manifest/schema.ts';
import type { Problem } from '../problems.ts';

export type Kind =
  'issuer' | 'agent' | 'guardrail' | 'grant' | 'agreement' | 'connection' | 'peer' | 'channel';

/** The others never change, so each has an id of its own and successors with theirs. */
export const isNamed = (kind: Kind): boolean =>
  kind !== 'grant' && kind !== 'connection' && kind !== 'peer';

/** `held`: the entry is not applied, since that would undo what an operator has stopped. */
export type Action = 'create' | 'update' | 'unchanged' | 'held' | 'remove';

export type Work =
  | { type: 'setIssuer'; input: Arguments<'setIssuer'> }
  | {
      type: 'setAgreement';
      offer: Arguments<'setAgreement'>;
      draft: Proposal;
      runtime: DecisionInputs['runtime'];
    }
  | { type: 'setChannel'; input: Arguments<'setChannel'> }
  | { type: 'addAgent'; input: Arguments<'addAgent'> }
  | {
      type: 'changeAgent';
      agent: string;
      labels?: Labels;
      refresh?: Arguments<'refreshAgent'>;
      returns: boolean;
    }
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

/** `from` is the agent that has it now, and is to lose it. */
export type Mapping = IssuedSubject & { from?: string };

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
  /** For the connection that the work leaves in force. */
  renewal?: Renewal;
  /** An agent's. */
  identities?: { add: Mapping[]; remove: IssuedSubject[] };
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
