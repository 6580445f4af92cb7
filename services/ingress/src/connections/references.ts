import type { Bus } from '@handfast/bus';
import { GetRegistration } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';

/** The DID of an agent given by name, DID or registry id. A DID need not be registered here. */
export async function didOf(bus: Bus, agent: string): Promise<string> {
  try {
    return (await bus.call(GetRegistration, { agent })).did;
  } catch (error) {
    if (!hasCode(error, 'agent_not_found') || !/^did:/i.test(agent)) throw error;
    // Terms name a DID as its document spells it, and a host's name has no case.
    return agent.replace(/^did:web:[^:]*/i, (start) =>
      start.toLowerCase().replaceAll('%3a', '%3A'),
    );
  }
}
