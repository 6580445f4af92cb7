import type { PolicyEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';

export interface GuardrailTables {
  guardrails: {
    position: number;
    name: string;
    version: number;
    agent: string | null;
    digest: string;
    source: string;
    in_force: boolean;
    observe: true | null;
    set_at: string;
    set_by: string | null;
  };
}

export const GUARDRAILS_MIGRATION = `
  create table guardrails (
    position bigint primary key,
    name text collate "C" not null,
    version integer not null,
    agent text collate "C",
    digest text not null,
    source text not null,
    in_force boolean not null,
    set_at text not null,
    set_by text,
    unique (name, version)
  );
  create index guardrails_in_force on guardrails (agent) where in_force;
  create index on guardrails (digest);
`;

export const OBSERVED_GUARDRAILS_MIGRATION = 'alter table guardrails add observe boolean';

type Event = Extract<PolicyEvent, { type: `Guardrail${string}` }>;

export const guardrailsProjection: Projection<Event, GuardrailTables> = {
  tables: ['guardrails'],
  types: ['GuardrailSet', 'GuardrailRemoved'],
  async apply(tx, events) {
    for (const { type, data, position, time, actor } of events) {
      await tx
        .updateTable('guardrails')
        .set({ in_force: false })
        .where('name', '=', data.name)
        .where('in_force', '=', true)
        .execute();
      if (type !== 'GuardrailSet') continue;
      const row = { ...data, position, in_force: true, set_at: time, set_by: actor };
      await tx.insertInto('guardrails').values(row).execute();
    }
  },
};
