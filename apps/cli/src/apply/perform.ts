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
    case 'addAgent': {
      const { did, warnings = [] } = await call('addAgent', work.input);
      warn(warnings);
      return did;
    }
    case 'changeAgent': {
      const { agent, refresh, returns } = work;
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

export async function retire({ kind, retires = [] }: Step): Promise<void> {
  for (const id of retires) {
    await (kind === 'grant'
      ? call('revokeGrant', { id })
      : call('revokeConnection', { connectionId: id }));
  }
}

export async function prune({ kind, name, id = '' }: Step): Promise<unknown> {
  switch (kind) {
    case 'agent':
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
