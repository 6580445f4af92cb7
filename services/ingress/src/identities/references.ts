import type { Finder } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  FindHostedAgent,
  GetConnection,
  GetRegistration,
  type HostedAgent,
  type Registration,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { Injectable } from '@nestjs/common';

/** Finds the agents and connections that an admin request names. */
@Injectable()
export class References implements Finder {
  constructor(private readonly bus: Bus) {}

  registrationOf(agent: string): Promise<Registration> {
    return this.bus.call(GetRegistration, { agent });
  }

  async hosted(reference: string): Promise<HostedAgent> {
    const { did } = await this.registrationOf(reference);
    const { agent } = await this.bus.call(FindHostedAgent, { did });
    if (!agent) throw new HandfastError('agent_not_found', `${did} is not hosted here.`);
    return agent;
  }

  async didOf(agent: string): Promise<string> {
    try {
      return (await this.registrationOf(agent)).did;
    } catch (error) {
      if (!hasCode(error, 'agent_not_found') || !/^did:/i.test(agent)) throw error;
      // Terms name a DID as its document spells it, and a host's name has no case.
      return agent.replace(/^did:web:[^:]*/i, (start) =>
        start.toLowerCase().replaceAll('%3a', '%3A'),
      );
    }
  }

  async withDid<Input extends { agent?: string | null }>(input: Input): Promise<Input> {
    return input.agent ? { ...input, agent: (await this.registrationOf(input.agent)).did } : input;
  }

  async assertKnown(connectionId: string | undefined): Promise<void> {
    if (connectionId !== undefined) await this.bus.call(GetConnection, { connectionId });
  }
}
