import type { Access, Credentials, Proof } from '@handfast/contracts';
import type { ProofFacts, Rules } from '@handfast/decision';
import type { Standing } from '../standings/standings.ts';

export type StoredConnection = NonNullable<Standing['connection']>;

/** A proof in which ingress found no fault. */
type Sound = Exclude<Proof, { fault: string }>;
export type ProofBy<Method> = Extract<Sound, { method: Method }>;
export type Method = 'bearer' | Sound['method'];

/** Whose call it says it is. `matches` is for what ingress could not verify. */
export type Claim =
  | { access: Access; matches?: (stored: StoredConnection) => boolean }
  /** A hosted agent's call that names no connection. `actor` is its credential, as the record names it. */
  | { pair: { caller: string; actor: string } }
  | { fault: 'missing' | 'malformed' | 'foreign' };

/** One way in which a caller shows who it is. Ingress has the other half of each. */
export interface CredentialKind<Shown = Sound | undefined> {
  claimOf(credentials: Credentials, proof: Shown): Claim;
  /** What the record says of the proof. It is asked only on a connection that is active. */
  check(proof: Shown, access: Access, terms: Rules['terms']): Promise<ProofFacts | undefined>;
  /** Whether the call goes on to a partner, who decides it again. */
  isOutbound?(access: Access): Promise<boolean>;
}

export type CredentialKinds = Record<Method, CredentialKind>;
export const CREDENTIAL_KINDS = Symbol('CREDENTIAL_KINDS');
