import type { Exposed } from '@handfast/admin-api';
import type { ReplyOf, RotateOwner } from '@handfast/contracts';

const RENAME = "It names an owner's old DID, and so no longer applies to that owner. Change it.";
const UNSIGNED = 'The new key is not yet in its terms. An offer to a gateway is sent again.';

/** What an owner's rotation leaves for the operator, whether or not the key was stolen. */
export function leftBy(rotation: ReplyOf<typeof RotateOwner>): Exposed[] {
  const { guardrails, grants, connections, terms } = rotation;
  const named = (kind: string, names: string[]): Exposed[] =>
    names.map((name) => ({ kind, name, remedy: RENAME }));
  return [
    ...named('guardrail', guardrails),
    ...named('grant', grants),
    ...named('terms', connections),
    ...terms.flatMap(({ connectionId: name, problem }) =>
      problem === undefined ? [] : { kind: 'terms', name, remedy: `${UNSIGNED} ${problem}` },
    ),
  ];
}
