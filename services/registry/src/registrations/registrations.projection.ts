import type { RegistryEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { AgentChange, Tables } from '../migrations.ts';

export const registrationsProjection: Projection<RegistryEvent, Tables> = {
  tables: ['agent_changes', 'agents'],
  types: ['AgentRegistered', 'AgentStatusChanged', 'AgentTransferred'],
  async apply(tx, events) {
    const agents = events.flatMap(({ type, data, position }) => {
      if (type !== 'AgentRegistered') return [];
      const {
        agentId: agent_id,
        did,
        name,
        controller,
        domain,
        status = 'active',
        hosted = false,
      } = data;
      return { agent_id, did, name, status, controller, domain, hosted, pruned: false, position };
    });
    if (agents.length > 0) await tx.insertInto('agents').values(agents).execute();

    const steps = [];
    for (const { type, data, position, time } of events) {
      if (!('did' in data)) continue;
      const { agentId: agent_id, did: _, ...details } = data;
      let change = details as AgentChange;
      if (type === 'AgentRegistered') {
        change = { to: data.status ?? 'active', controller: data.controller };
      } else {
        const pruned = type === 'AgentStatusChanged' ? (data.pruned ?? false) : undefined;
        await tx
          .updateTable('agents')
          .set({ status: change.to, controller: change.controller, pruned })
          .where('agent_id', '=', agent_id)
          .execute();
      }
      steps.push({ agent_id, position, time, change: JSON.stringify(change) });
    }
    await tx.insertInto('agent_changes').values(steps).execute();
  },
};
