import type { PolicyEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';

export interface IssuerTables {
  /** `position` is that of its last change. A removed one stays, so the highest never falls. */
  issuers: { name: string; generation: number; in_force: boolean; position: number };
  identities: {
    position: number;
    issuer: string;
    generation: number;
    subject: string;
    agent: string;
    agent_name: string;
    /** The owner who mapped it, unless an admin did. */
    as_owner: string | null;
  };
}

export const ISSUERS_MIGRATION = `
  create table issuers (
    name text collate "C" primary key,
    generation integer not null,
    in_force boolean not null,
    position bigint not null
  );
  create table identities (
    position bigint primary key,
    issuer text collate "C" not null,
    generation integer not null,
    subject text collate "C" not null,
    agent text collate "C" not null,
    agent_name text not null,
    as_owner text,
    unique (issuer, subject, generation)
  );
  create index on identities (agent);
`;

type Event = Extract<
  PolicyEvent,
  { type: 'IssuerSet' | 'IssuerRemoved' | 'IdentityAdded' | 'IdentityRemoved' }
>;

export const issuersProjection: Projection<Event, IssuerTables> = {
  tables: ['issuers', 'identities'],
  types: ['IssuerSet', 'IssuerRemoved', 'IdentityAdded', 'IdentityRemoved'],
  async apply(tx, events) {
    for (const { type, data, position } of events) {
      if (type === 'IssuerSet') {
        const row = { name: data.name, generation: data.generation, in_force: true, position };
        await tx
          .insertInto('issuers')
          .values(row)
          .onConflict((conflict) => conflict.column('name').doUpdateSet(row))
          .execute();
      } else if (type === 'IssuerRemoved') {
        await tx
          .updateTable('issuers')
          .set({ in_force: false, position })
          .where('name', '=', data.name)
          .execute();
        await tx.deleteFrom('identities').where('issuer', '=', data.name).execute();
      } else if (type === 'IdentityAdded') {
        const { issuer, generation, sub: subject, agent, agentName: agent_name } = data;
        const row = {
          position,
          issuer,
          generation,
          subject,
          agent,
          agent_name,
          as_owner: data.asOwner ?? null,
        };
        await tx.insertInto('identities').values(row).execute();
      } else {
        const { issuer, generation, sub: subject } = data;
        await tx
          .deleteFrom('identities')
          .where((row) => row.and({ issuer, generation, subject }))
          .execute();
      }
    }
  },
};
