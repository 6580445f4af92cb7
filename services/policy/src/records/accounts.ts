import { lineOf } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';

/** Use is counted for each line and direction. */
export const accountOf = (access: {
  connectionId: string | null;
  line?: string | null;
  callee: string;
}): string => `${lineOf(access)} ${access.callee}`;

/** It is counted again for each caller under an agreement, whichever agent that calls. */
export const poolOf = (agreement: string, caller: string | null): string =>
  `agreement:${agreement} ${caller}`;

/** What an approval stands for until its age runs out: one action, on one line and direction. */
export const actionDigestOf = (account: string, action: string): string =>
  sha256(`${account} ${action}`);
