import { lineOf } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';

/** Use is counted for each line and direction. */
export const accountOf = (access: {
  connectionId: string | null;
  line?: string | null;
  callee: string;
}): string => `${lineOf(access)} ${access.callee}`;

/**
 * Where a call is metered, by a limit's `per`. Under an agreement its own count is the pair's, since
 * an agent could otherwise start a new line by leaving its group and joining again.
 */
export function meteredIn(
  call: Parameters<typeof accountOf>[0] & { caller: string | null; agreement?: string | null },
): { own: string; caller: string } {
  const { agreement, caller, callee } = call;
  if (agreement)
    return { own: `pair:${caller} ${callee}`, caller: `agreement:${agreement} ${caller}` };
  const account = accountOf(call);
  return { own: account, caller: account };
}

/** What an approval stands for until its age runs out: one action, on one line and direction. */
export const actionDigestOf = (account: string, action: string): string =>
  sha256(`${account} ${action}`);
