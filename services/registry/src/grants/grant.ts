import { arpaError, checkDelegation, type GrantStatus, type GrantTerms } from '@handfast/arpa';
import type { RegistryEvent } from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

type Issued = Extract<RegistryEvent, { type: 'GrantIssued' }>['data'];
export type Grant = Issued & { status: GrantStatus };

type Command =
  /** `above` are the grants that it derives from, the principal's own first. */
  | { type: 'Issue'; grant: Omit<Issued, 'path'>; above: Pick<Grant, 'terms' | 'status'>[] }
  | { type: 'Move'; to: GrantStatus };

export function grantNotFound(id: string): HandfastError {
  return new HandfastError('record_not_found', `No grant has the id ${id}.`);
}

function checkPeriod({
  issued_at: now,
  effective_from: from,
  effective_until: until,
}: GrantTerms): void {
  if (until !== null && (until <= now || until <= from))
    throw invalidRequest(`The grant would end at ${until}, before it could be used.`);
}

export const grantDecider: Decider<Grant, Command, RegistryEvent> = {
  decide(grant, command) {
    if (command.type === 'Issue') {
      const { above } = command;
      const stopped = above.find(({ status }) => status !== 'active');
      if (stopped)
        throw arpaError(
          'delegation_exceeds_scope',
          `The grant ${stopped.terms.record_id} is ${stopped.status}, so nothing can derive from it`,
        );
      checkPeriod(command.grant.terms);
      const chain = [...above, command.grant].map(({ terms }) => terms);
      const fault = checkDelegation(chain);
      if (fault)
        throw arpaError(
          'delegation_exceeds_scope',
          `A delegated grant may only narrow its parent: ${fault.reason_codes.join(', ')}`,
        );
      const path = chain.map(({ record_id: id }) => id);
      return grant ? [] : [{ type: 'GrantIssued', data: { ...command.grant, path } }];
    }
    if (!grant) throw new HandfastError('record_not_found', 'No grant has that id.');
    const { to } = command;
    if (to === grant.status) return [];
    const { record_id: id, subject } = grant.terms;
    if (grant.status === 'revoked')
      throw arpaError('transition_invalid', `The grant ${id} is revoked. Issue a new one`);
    return [{ type: 'GrantStatusChanged', data: { id, agentId: subject.agent, to } }];
  },

  evolve(grant, { type, data }) {
    if (type === 'GrantIssued') return { ...data, status: 'active' };
    return grant && type === 'GrantStatusChanged' ? { ...grant, status: data.to } : grant;
  },
};
