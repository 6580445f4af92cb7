import { assertGivenTo, credentialOf, type IssuedSubject } from '@handfast/contracts';
import type { Manifest, WantedAgent } from '../manifest/manifest.ts';
import { type Problem, problemAt, refusalAt } from '../problems.ts';
import type { State } from '../state.ts';
import type { Mapping, Step } from './step.ts';

const bare = ({ issuer, subject }: IssuedSubject): IssuedSubject => ({ issuer, subject });

/**
 * Adds to the agents' steps the subjects that each gains and loses. It takes them all at once, since
 * a subject may pass from one agent to another, as when an agent is renamed.
 */
export function withIdentities(
  steps: Step[],
  manifest: Manifest,
  state: State,
): { steps: Step[]; problems: Problem[] } {
  const { owner } = manifest.scope;
  const problems: Problem[] = [];
  const entries = new Map(manifest.agents.map((entry) => [entry.name, entry]));
  const holders = new Map(state.identities.map((one) => [credentialOf(one), one.agentName]));
  const wanted = new Set(manifest.agents.flatMap(({ identities }) => identities.map(credentialOf)));
  const changeable = new Set(
    steps.flatMap(({ kind, action, name }) => (kind === 'agent' && action !== 'held' ? name : [])),
  );
  for (const agent of state.agents)
    if (agent.pruned && (!owner || agent.owner.name === owner)) changeable.add(agent.name);
  const issuers = new Set(
    [...manifest.issuers, ...state.issuers].map(({ name }) => name).concat(manifest.faultyIssuers),
  );
  const heldIssuers = new Set(
    steps.flatMap(({ kind, action, name, isOrphan }) =>
      kind === 'issuer' && action === 'held' && !isOrphan ? name : [],
    ),
  );
  const unwanted = new Map<string, IssuedSubject[]>();
  for (const one of state.identities.filter((held) => !wanted.has(credentialOf(held))))
    unwanted.set(one.agentName, [...(unwanted.get(one.agentName) ?? []), bare(one)]);

  function lackedBy(entry: WantedAgent): Mapping[] {
    return entry.identities.flatMap((identity, index) => {
      const from = holders.get(credentialOf(identity));
      if (from === entry.name) return [];
      if (!issuers.has(identity.issuer)) {
        const message = `No issuer ${identity.issuer} is listed under issuers, or set on the gateway.`;
        problems.push({
          ...problemAt(entry.at('identities', index, 'issuer'), message),
          code: 'issuer_not_found',
        });
      } else if (from && !changeable.has(from)) {
        const message = `This subject stands for ${from}. Take it from that agent first.`;
        problems.push({
          ...problemAt(entry.at('identities', index), message),
          code: 'identity_taken',
        });
      }
      const terms = state.issuers.find(({ name }) => name === identity.issuer);
      try {
        if (owner && terms) assertGivenTo(owner, terms, identity.subject);
      } catch (error) {
        problems.push(refusalAt(entry.at('identities', index, 'subject'), error));
      }
      return { ...identity, from };
    });
  }

  function extended(step: Step): Step {
    if (step.kind !== 'agent' || step.action === 'held') return step;
    const entry = entries.get(step.name);
    const lacked = entry ? lackedBy(entry) : [];
    const isHeld = (one: Mapping): boolean =>
      heldIssuers.has(one.issuer) ||
      (!one.from && !manifest.intent.reinstates && state.inventory.hasMapped(step.name, one));
    const [held] = lacked.filter(isHeld);
    const identities = {
      add: lacked.filter((one) => !isHeld(one)),
      remove: unwanted.get(step.name) ?? [],
    };
    const note = held
      ? `Its identity ${held.subject} was removed. To undo that, apply with --reinstate.`
      : step.note;
    if (identities.add.length + identities.remove.length === 0)
      return { ...step, note, action: held && step.action === 'unchanged' ? 'held' : step.action };
    if (step.action === 'create' || step.action === 'remove') return { ...step, note, identities };
    return {
      ...step,
      note,
      identities,
      action: 'update',
      changes: [...(step.changes ?? []), 'identities'],
    };
  }

  const all = steps.map(extended);
  const leaving = new Set(
    all.flatMap(({ identities }) => identities?.remove.map(credentialOf) ?? []),
  );
  const inUse = new Set(
    [
      ...state.identities.filter(
        (one) => !leaving.has(credentialOf(one)) && !wanted.has(credentialOf(one)),
      ),
      ...manifest.agents.flatMap(({ identities }) => identities),
    ].map(({ issuer }) => issuer),
  );
  // An issuer takes its identities with it, and they may be another repository's.
  const spared = (step: Step): Step =>
    step.kind === 'issuer' && step.action === 'remove' && inUse.has(step.name)
      ? { ...step, action: 'held', note: 'It has no entry, but agents still have its identities.' }
      : step;
  return { steps: all.map(spared), problems };
}
