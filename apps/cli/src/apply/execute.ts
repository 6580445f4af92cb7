import { hasCode } from '@handfast/errors';
import { call } from '../admin/client.ts';
import { inParallel } from './in-parallel.ts';
import { expiryAt } from './plan/history.ts';
import type { Kind, Step, Work } from './plan/step.ts';
import { type Problem, refusalAt } from './problems.ts';

export interface Results {
  /** The id of what each step made. */
  ids: Map<Step, string>;
  /** The steps of which every part is done. */
  done: Set<Step>;
  /** What the gateway said of an agent or a peer, once it had made the change. */
  warnings: Map<Step, string[]>;
  problems: Problem[];
}

/** What limits calls comes before what allows them. */
const ORDER: Kind[] = ['agent', 'guardrail', 'grant', 'connection', 'peer'];

async function perform(work: Work, warn: (warnings: string[]) => void): Promise<string> {
  switch (work.type) {
    case 'addAgent':
    case 'refreshAgent': {
      const { did, warnings = [] } = await (work.type === 'addAgent'
        ? call('addAgent', work.input)
        : call('refreshAgent', work.input));
      warn(warnings);
      return did;
    }
    case 'reachPeer':
    case 'addPeer': {
      const { connectionId, warnings = [] } = await call(
        'addPeer',
        'input' in work
          ? work.input
          : { ...work.offer, expiresAt: expiryAt(work.expires, Date.now()) },
      );
      warn(warnings);
      return connectionId;
    }
    case 'setGuardrail':
      return `${(await call('setGuardrail', work.input)).version}`;
    case 'issueGrant': {
      const effective_until = expiryAt(work.expires, Date.now());
      return (await call('issueGrant', { ...work.input, effective_until })).record_id;
    }
    case 'connect': {
      const expiresAt = expiryAt(work.expires, Date.now());
      const { invitation } = await call('proposeConnection', { ...work.offer, expiresAt });
      return (await call('acceptInvitation', { invitation })).connectionId;
    }
  }
}

async function retire({ kind, retires = [] }: Step): Promise<void> {
  for (const id of retires) {
    await (kind === 'grant'
      ? call('revokeGrant', { id })
      : call('revokeConnection', { connectionId: id }));
  }
}

/** Stops after the kind in which a step fails, so no connection starts without its guardrails. */
export async function execute(steps: Step[]): Promise<Results> {
  const results: Results = { ids: new Map(), done: new Set(), warnings: new Map(), problems: [] };
  let isUnavailable = false;

  /** Gives the steps for which it worked. */
  async function attempt(some: Step[], act: (step: Step) => Promise<void>): Promise<Step[]> {
    const succeeded: Step[] = [];
    await inParallel(some, async (step) => {
      if (isUnavailable) return;
      try {
        await act(step);
        succeeded.push(step);
      } catch (error) {
        isUnavailable ||= hasCode(error, 'unavailable');
        results.problems.push(refusalAt(step.entry.at(), error));
      }
    });
    return succeeded;
  }

  for (const kind of ORDER) {
    const performed = await attempt(
      steps.filter((step) => step.kind === kind),
      async (step) => {
        const warn = (warnings: string[]): void => void results.warnings.set(step, warnings);
        if (step.work) results.ids.set(step, await perform(step.work, warn));
      },
    );
    // Only now, since several new grants may supersede one old one.
    for (const step of await attempt(performed, retire)) results.done.add(step);
    if (results.problems.length > 0) break;
  }
  return results;
}
