import { type Agreement, AgreementTerms, type PolicyEvent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';
import { canonicalJson } from '@handfast/json';

/** `owners` are those for whom it is asked. An admin has none. */
type Command = { name: string; owners?: string[]; ifVersion?: number } & (
  { type: 'set'; terms: AgreementTerms } | { type: 'remove' }
);

export const streamOf = (name: string): string => `agreement:${name}`;

export function agreementNotFound(name: string): HandfastError {
  return new HandfastError('agreement_not_found', `There is no agreement ${name}.`);
}

/** Terms are the callee's owner's to give. */
export function assertWrittenBy(owners: string[] | undefined, { agents }: AgreementTerms): void {
  if (!owners || owners.includes(agents.owner)) return;
  const message =
    'Only an admin, or the owner of the agents that it lets others call, can write an agreement.';
  throw new HandfastError('not_permitted', message);
}

function assertAt(version: number | undefined, name: string, latest: Agreement | null): void {
  if (version === undefined || version === (latest?.inForce ? latest.version : 0)) return;
  const message =
    version === 0
      ? `There is already an agreement named ${name}. Choose another name.`
      : `The agreement ${name} has been changed or removed since you read it.`;
  throw new HandfastError('agreement_changed', message);
}

/** The state is the latest version. Numbers go on after a removal, so each names one set of terms. */
export const agreementDecider: Decider<Agreement, Command, PolicyEvent> = {
  decide(latest, command) {
    const { name, owners } = command;
    if (command.type === 'remove') {
      if (!latest) throw agreementNotFound(name);
      assertWrittenBy(owners, latest);
      return latest.inForce ? [{ type: 'AgreementRemoved', data: { name } }] : [];
    }
    const { terms } = command;
    assertWrittenBy(owners, terms);
    if (latest?.inForce && command.ifVersion !== 0) {
      assertWrittenBy(owners, latest);
      if (canonicalJson(AgreementTerms.parse(latest)) === canonicalJson(terms)) return [];
    }
    assertAt(command.ifVersion, name, latest);
    return [
      { type: 'AgreementSet', data: { name, version: (latest?.version ?? 0) + 1, ...terms } },
    ];
  },

  evolve(latest, event) {
    if (event.type !== 'AgreementSet') return latest && { ...latest, inForce: false };
    return { ...event.data, inForce: true, setAt: event.time, setBy: event.actor };
  },
};
