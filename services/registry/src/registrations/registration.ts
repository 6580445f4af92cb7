import {
  arpaError,
  isTerminal,
  mayAct,
  type Publication,
  type RegistrationStatus,
  slotOf,
  type TransitionDetails,
  transitionPath,
  unmetPrecondition,
} from '@handfast/arpa';
import type { RegistryEvent } from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';
import { canonicalJson } from '@handfast/json';

type DataOf<Type> = Extract<RegistryEvent, { type: Type }>['data'];
export type NewAgent = DataOf<'AgentRegistered'>;

export interface AgentState extends NewAgent {
  status: RegistrationStatus;
  restrictions?: string[];
  pruned?: true;
  /** How it stood before its owner was frozen, while nothing else has changed its status. */
  beforeFreeze?: Pick<AgentState, 'status' | 'restrictions' | 'pruned'>;
  /** The current publication in each slot. */
  current: ReadonlyMap<string, Publication>;
}

export interface Publish {
  type: 'Publish';
  /** Registers the agent, if it is new. */
  agent?: NewAgent;
  publication: Publication;
  requiredExtensions: string[];
  /** The publication with which this one was compared. */
  replaces: string | undefined;
  /** A publisher, who may publish only an agent of its own. */
  onlyFor?: string;
}

type Command =
  | Publish
  | { type: 'Register'; agent: NewAgent }
  | { type: 'Move'; to: RegistrationStatus; details: TransitionDetails }
  | { type: 'Prune'; pruned: boolean }
  | { type: 'Freeze'; frozen: boolean }
  | { type: 'Transfer'; controller: string }
  | { type: 'Withdraw'; publication: Publication };

/** All that a publication says, but for which observation it was. */
const substanceOf = (publication: Publication): string =>
  canonicalJson({ ...publication, publicationId: '', observedAt: '', compatibility: null });

function publish(state: AgentState | null, command: Publish): RegistryEvent[] {
  const { publication, requiredExtensions, onlyFor } = command;
  const agent = state ?? command.agent;
  if (!agent) throw new HandfastError('agent_not_found', 'The agent is not registered.');
  const { agentId, did, controller, hosted } = agent;
  if (onlyFor !== undefined && controller !== onlyFor)
    throw new HandfastError('agent_exists', `The id ${agentId} is taken.`);
  const isByPublisher =
    publication.provenance === 'fetched' || publication.provenance === 'supplied';
  if (state && isByPublisher && isTerminal(state.status))
    throw arpaError(
      'transition_invalid',
      `${agentId} is ${state.status}, and its id is never used again`,
    );
  const current = state?.current.get(slotOf(publication));
  if (current?.publicationId !== command.replaces)
    throw new HandfastError(
      'version_conflict',
      'Another card was published at the same moment. Try again.',
    );
  if (current && substanceOf(current) === substanceOf(publication)) return [];
  const supplementary = (hosted && isByPublisher) || undefined;
  return [
    ...(state ? [] : [{ type: 'AgentRegistered', data: agent } as const]),
    {
      type: 'CardPublished',
      data: { agentId, did, publication, requiredExtensions, supplementary },
    },
  ];
}

function move(
  state: AgentState,
  to: RegistrationStatus,
  details: TransitionDetails,
): RegistryEvent[] {
  const { agentId, did, name, status } = state;
  if (details.restrictions?.length && to !== 'restricted')
    throw invalidRequest('Only a restricted agent has restrictions.');
  const path = transitionPath(status, to);
  if (!path)
    throw arpaError(
      'transition_invalid',
      `${name} is ${status}, and from there an agent cannot become ${to}`,
    );
  const isRestrictedAnew =
    to === 'restricted' && String(state.restrictions) !== String(details.restrictions);
  // An operator who suspends a pruned or frozen agent takes that over, so that only they end it.
  const steps =
    path.length === 0 && (isRestrictedAnew || state.pruned || state.beforeFreeze) ? [to] : path;
  const lacking = steps.length > 0 && unmetPrecondition(status, to, details);
  if (lacking) throw arpaError('transition_invalid', `To become ${to}, ${name} needs ${lacking}`);
  return steps.map((next, step) => ({
    type: 'AgentStatusChanged',
    data: { agentId, did, from: steps[step - 1] ?? status, to: next, ...details },
  }));
}

/** Only an active agent is pruned, since its return must undo nothing that an operator did. */
function prune(state: AgentState, pruned: boolean): RegistryEvent[] {
  const { agentId, did, name, status: from } = state;
  if (pruned ? state.pruned : from === 'active') return [];
  if (pruned ? from !== 'active' : !state.pruned)
    throw arpaError('transition_invalid', `${name} is ${from}, and only an admin can change that`);
  const change = pruned
    ? ({ to: 'suspended', reasonCode: 'pruned', pruned } as const)
    : ({ to: 'active', reasonCode: 'listed_again' } as const);
  return [{ type: 'AgentStatusChanged', data: { agentId, did, from, ...change } }];
}

/** An agent that an operator has stopped is left as it is, and so is not started by the thaw. */
function freeze(state: AgentState, frozen: boolean): RegistryEvent[] {
  const { agentId, did, status: from, beforeFreeze } = state;
  if (frozen) {
    if (!mayAct(from) && !state.pruned) return [];
    const change = { to: 'suspended', reasonCode: 'frozen', frozen } as const;
    return [{ type: 'AgentStatusChanged', data: { agentId, did, from, ...change } }];
  }
  if (!beforeFreeze) return [];
  const { status: to, ...rest } = beforeFreeze;
  const data = { agentId, did, from, to, reasonCode: 'unfrozen', ...rest };
  return [{ type: 'AgentStatusChanged', data }];
}

export const registrationDecider: Decider<AgentState, Command, RegistryEvent> = {
  decide(state, command) {
    if (command.type === 'Publish') return publish(state, command);
    if (command.type === 'Register')
      return state ? [] : [{ type: 'AgentRegistered', data: command.agent }];
    if (!state) throw new HandfastError('agent_not_found', 'The agent is not registered.');
    const { agentId, did } = state;
    if (command.type === 'Move') return move(state, command.to, command.details);
    if (command.type === 'Prune') return prune(state, command.pruned);
    if (command.type === 'Freeze') return freeze(state, command.frozen);
    if (command.type === 'Transfer') {
      const { controller } = command;
      return controller === state.controller
        ? []
        : [{ type: 'AgentTransferred', data: { agentId, did, controller } }];
    }
    const [{ publicationId }, slot] = [command.publication, slotOf(command.publication)];
    const current = state.current.get(slot)?.publicationId;
    if (current === undefined) return [];
    if (current !== publicationId)
      throw new HandfastError(
        'version_conflict',
        `That publication has been replaced by ${current}.`,
      );
    return [{ type: 'PublicationWithdrawn', data: { agentId, did, publicationId, slot } }];
  },

  evolve(state, { type, data }) {
    if (type === 'AgentRegistered')
      return { ...data, status: data.status ?? 'active', current: new Map() };
    if (!state) return null;
    if (type === 'AgentStatusChanged') {
      const { status, restrictions, pruned } = state;
      const beforeFreeze = data.frozen && { status, restrictions, pruned };
      return {
        ...state,
        status: data.to,
        restrictions: data.restrictions,
        pruned: data.pruned,
        beforeFreeze,
      };
    }
    if (type === 'AgentTransferred') return { ...state, controller: data.controller };
    const current = new Map(state.current);
    if (type === 'CardPublished') current.set(slotOf(data.publication), data.publication);
    if (type === 'PublicationWithdrawn') current.delete(data.slot);
    return { ...state, current };
  },
};
