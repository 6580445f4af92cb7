import type { RegistryEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { AgentChange, Tables } from '../migrations.ts';

export const registrationsProjection: Projection<RegistryEvent, Tables> = {
  tables: ['agent_changes', 'agents'],
  types: ['AgentRegistered', 'AgentStatusChanged', 'AgentTransferred'],
  async apply(tx, events) {
    for (const { type, data, position, time } of events) {
      if (!('did' in data)) continue;
      const { agentId: agent_id, did, ...details } = data;
      let change = details as AgentChange;
      if (type === 'AgentRegistered') {
        const { name, controller, domain, status = 'active', hosted = false } = data;
        const row = { agent_id, did, name, status, controller, domain, hosted, position };
        await tx.insertInto('agents').values(row).execute();
        change = { to: status, controller };
      } else {
        await tx
          .updateTable('agents')
          .set({ status: change.to, controller: change.controller })
          .where('agent_id', '=', agent_id)
          .execute();
      }
      const step = { agent_id, position, time, change: JSON.stringify(change) };
      await tx.insertInto('agent_changes').values(step).execute();
    }
  },
};
