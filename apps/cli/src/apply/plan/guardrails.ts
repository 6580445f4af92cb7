import type { WantedGuardrail } from '../manifest/manifest.ts';
import type { State } from '../state.ts';
import type { Directory } from './directory.ts';
import { differences, type Planned } from './step.ts';

export function planGuardrail(entry: WantedGuardrail, state: State, directory: Directory): Planned {
  const {
    name,
    agent = null,
    observe = false,
    cedar: { source },
  } = entry;
  const did = agent && directory.hosted(agent)?.did;
  if (agent && !did) return directory.missing(agent, entry, 'agent');

  const guarded = agent ? directory.hosted(agent) : undefined;
  const needs = guarded && !guarded.current ? [guarded.name] : [];
  const step = { entry, kind: 'guardrail' as const, name, needs };
  const latest = state.guardrails.find((guardrail) => guardrail.name === name);
  const ifVersion = latest?.inForce ? latest.version : 0;
  const work = {
    type: 'setGuardrail',
    input: { name, source, agent, observe, ifVersion },
  } as const;
  if (!latest) return { ...step, action: 'create', work };

  const id = `${latest.version}`;
  const changes = differences({
    policy: [latest.source.trim(), source.trim()],
    agent: [latest.agent, did],
    observe: [latest.observe, observe],
  });
  if (latest.inForce) {
    if (changes.length === 0) return { ...step, id, action: 'unchanged' };
    return { ...step, id, action: 'update', changes, work };
  }
  // Rules that were taken out of force do not come back by themselves, but mended ones do.
  const wasPruned = state.inventory.wasPruned({ kind: 'guardrail', name, id });
  if (changes.length > 0 || wasPruned || entry.reinstates === latest.version)
    return { ...step, action: 'create', work };
  const note = `It was removed, and is not in force. To undo that, add \`reinstates: ${id}\`.`;
  return { ...step, id, action: 'held', note };
}
