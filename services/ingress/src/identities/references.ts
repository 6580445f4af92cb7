import type { JsonObject } from '@handfast/a2a';
import type { Finder } from '@handfast/admin-api';
import { CALL_ACTION, EvaluationRequest, isOperator, type Viewer } from '@handfast/arpa';
import { Bus } from '@handfast/bus';
import {
  type EvaluateAuthority,
  FindHostedAgent,
  FindVisibleAgent,
  GetConnection,
  GetRegistration,
  type HostedAgent,
  isObserved,
  type Registration,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { parseInput } from '../http/input.ts';
import { didOfWritten, didSpeltAs } from './spellings.ts';

/** Finds the agents and connections that a request names. */
@Injectable()
export class References implements Finder {
  constructor(private readonly bus: Bus) {}

  registrationOf(agent: string): Promise<Registration> {
    return this.bus.call(GetRegistration, { agent: didSpeltAs(agent) ?? agent });
  }

  async hosted(reference: string): Promise<HostedAgent> {
    const { did } = await this.registrationOf(reference);
    const { agent } = await this.bus.call(FindHostedAgent, { did });
    if (!agent) throw new HandfastError('agent_not_found', `${did} is not hosted here.`);
    return agent;
  }

  async didOf(reference: string): Promise<string> {
    const agent = didSpeltAs(reference) ?? reference;
    try {
      return (await this.registrationOf(agent)).did;
    } catch (error) {
      const did = didOfWritten(agent);
      if (!hasCode(error, 'agent_not_found') || !did) throw error;
      return did;
    }
  }

  didOrAsGiven(reference: string): Promise<string> {
    return this.didOf(reference).catch((error: unknown) => {
      if (!hasCode(error, 'agent_not_found')) throw error;
      return reference;
    });
  }

  async withDid<Input extends { agent?: string | null }>(input: Input): Promise<Input> {
    return input.agent ? { ...input, agent: (await this.registrationOf(input.agent)).did } : input;
  }

  async assertKnown(connectionId: string | undefined): Promise<void> {
    if (connectionId !== undefined && !isObserved({ connectionId }))
      await this.bus.call(GetConnection, { connectionId });
  }

  async evaluationOf(
    sent: JsonObject,
    viewer: Viewer,
  ): Promise<RequestOf<typeof EvaluateAuthority>> {
    const request = parseInput(EvaluationRequest, sent);
    const { agent, action, resource } = request;
    const [caller, callee] = await Promise.all([
      this.bus.call(FindVisibleAgent, { agent, viewer }),
      action === CALL_ACTION && resource
        ? this.bus.call(FindVisibleAgent, { agent: resource, viewer })
        : undefined,
    ]);
    return {
      request,
      sent,
      isOperator: isOperator(viewer),
      agentId: caller.agentId,
      calleeId: callee?.agentId ?? null,
      snapshots: [...caller.snapshots, ...(callee?.snapshots ?? [])],
    };
  }
}
