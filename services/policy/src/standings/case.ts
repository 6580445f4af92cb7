import type { Access, Client } from '@handfast/contracts';
import type { DecisionInputs } from '@handfast/decision';
import type { KeptRules } from './standings.ts';

/** All that a decision needs, apart from the message. `rules` and `access` need a genuine token. */
export interface Case {
  /** What is judged is work that was allowed before, and no new request. */
  underWay?: true;
  inputs: DecisionInputs;
  rules?: KeptRules;
  access?: Access;
  /** The agreement from which the connection was signed. */
  agreement?: string;
  client?: Client;
  /** Of a call that reached no connection: in whose name it came, and whose key it really had. */
  sender?: { agent?: string; caller?: string; actor?: string };
}
