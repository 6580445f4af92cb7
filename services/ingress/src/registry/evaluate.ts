import type { JsonObject } from '@handfast/a2a';
import { CALL_ACTION, EvaluationRequest, isOperator, type Viewer } from '@handfast/arpa';
import type { Bus } from '@handfast/bus';
import { EvaluateAuthority, FindVisibleAgent } from '@handfast/contracts';
import { parseInput } from '../http/input.ts';

/** Policy is told only of agents that the asker sees, so a hidden one is answered as an unknown one. */
export async function evaluateFor(bus: Bus, viewer: Viewer, sent: JsonObject): Promise<object> {
  const request = parseInput(EvaluationRequest, sent);
  const { agent, action, resource } = request;
  const [caller, callee] = await Promise.all([
    bus.call(FindVisibleAgent, { agent, viewer }),
    action === CALL_ACTION && resource
      ? bus.call(FindVisibleAgent, { agent: resource, viewer })
      : undefined,
  ]);
  return bus.call(EvaluateAuthority, {
    request,
    sent,
    isOperator: isOperator(viewer),
    agentId: caller.agentId,
    calleeId: callee?.agentId ?? null,
    snapshots: [...caller.snapshots, ...(callee?.snapshots ?? [])],
  });
}
