import type { GuardrailVersion, PolicyEvent } from '@handfast/contracts';
import { guardrailOf } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

type Command =
  | {
      type: 'set';
      name: string;
      source: string;
      observe?: boolean;
      agent?: string | null;
      ifVersion?: number;
    }
  | { type: 'remove'; name: string };

export const streamOf = (name: string): string => `guardrail:${name}`;

export function guardrailNotFound(name: string, version?: number): HandfastError {
  const which = version === undefined ? '' : ` with a version ${version}`;
  return new HandfastError('guardrail_not_found', `There is no guardrail ${name}${which}.`);
}

/** The state is the latest version. Numbers go on after a removal, so each names one text. */
export const guardrailDecider: Decider<GuardrailVersion, Command, PolicyEvent> = {
  decide(latest, command) {
    const { name } = command;
    if (command.type === 'remove') {
      if (!latest) throw guardrailNotFound(name);
      return latest.inForce ? [{ type: 'GuardrailRemoved', data: { name } }] : [];
    }
    const current = latest?.inForce ? latest : undefined;
    const { source, ifVersion, observe = false, agent = current?.agent ?? null } = command;
    if (current?.source === source && current.agent === agent && current.observe === observe)
      return [];
    if (ifVersion !== undefined && ifVersion !== (current?.version ?? 0)) {
      const now = current ? `is at version ${current.version}` : 'is not in force';
      const message =
        ifVersion === 0
          ? `There is already a guardrail named ${name}. Choose another name.`
          : `The guardrail ${name} ${now}. Read it again.`;
      throw new HandfastError('guardrail_changed', message);
    }
    const guardrail = guardrailOf({ name, version: (latest?.version ?? 0) + 1, source });
    return [{ type: 'GuardrailSet', data: { ...guardrail, agent, ...(observe && { observe }) } }];
  },

  evolve(latest, event) {
    if (event.type !== 'GuardrailSet') return latest && { ...latest, inForce: false };
    const { observe = false, ...set } = event.data;
    return { ...set, observe, inForce: true, setAt: event.time, setBy: event.actor };
  },
};
