// The requests that carry out a step.
import { call } from '../admin/client.ts';
import { expiryAt } from './plan/history.ts';
import type { Step, Work } from './plan/step.ts';

/** Gives the id of what it made. */
export async function perform(
  work: Work,
  warn: (warnings: string[]) => void,
): Promise<string | undefined> {
  switch (work.type) {
    case 'setIssuer': {
      const { name, warnings = [] } = await call('setIssuer', work.input);
      warn(warnings);
      return name;
    }
    case 'setAgreement': {
      const { version, warnings = [] } = await call('setAgreement', work.offer);
      warn(warnings);
      return `${version}`;
    }
    case 'setChannel':
      return (await call('setChannel', work.input)).name;
    case 'addAgent': {
      const { did, warnings = [] } = await call('addAgent', work.input);
      warn(warnings);
      return did;
    }
    case 'changeAgent': {
      const { agent, labels, refresh, returns } = work;
      // First, so that a runtime that is down cannot keep its agent in a group.
      if (labels) await call('labelAgent', { agent, labels });
      if (refresh) warn((await call('refreshAgent', refresh)).warnings ?? []);
      if (returns) await call('pruneAgent', { agent, pruned: false });
      return undefined;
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
      try {
        const { ifEarlier } = work;
        return (await call('acceptInvitation', { invitation, ifEarlier })).connectionId;
      } catch (error) {
        // Unlike a revocation, this leaves it alone if it was accepted after all.
        await call('declineInvitation', { invitation }).catch(() => {});
        throw error;
      }
    }
  }
}

export async function setRenewal({ renewal, id }: Step, connectionId = id): Promise<void> {
  if (renewal && connectionId) await call('setRenewal', { connectionId, ...renewal });
}

export async function retire({ kind, retires = [] }: Step): Promise<void> {
  for (const id of retires) {
    await (kind === 'grant'
      ? call('revokeGrant', { id })
      : call('revokeConnection', { connectionId: id }));
  }
}

export async function unmap({ name: agent, identities }: Step): Promise<void> {
  for (const identity of identities?.remove ?? [])
    await call('removeIdentity', { agent, ...identity });
}

export async function map({ name: agent, identities }: Step): Promise<void> {
  for (const { from, ...identity } of identities?.add ?? []) {
    if (from) await call('removeIdentity', { agent: from, ...identity });
    await call('addIdentity', { agent, ...identity });
  }
}

export async function prune(step: Step): Promise<unknown> {
  const { kind, name, id = '' } = step;
  switch (kind) {
    case 'issuer':
      return call('removeIssuer', { name });
    case 'channel':
      return call('removeChannel', { name });
    case 'agreement':
      return call('removeAgreement', { name });
    case 'agent':
      await unmap(step);
      return call('pruneAgent', { agent: name, pruned: true });
    case 'guardrail':
      return call('removeGuardrail', { name });
    case 'grant':
      return call('revokeGrant', { id });
    case 'connection':
    case 'peer':
      return call('pruneConnection', { connectionId: id });
  }
}
