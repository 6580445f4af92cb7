import { isDeepStrictEqual } from 'node:util';
import { MAX_IMPORTED_SCOPES, type Scope } from '@handfast/arp';
import type { PolicyEvent } from '@handfast/contracts';
import { HandfastError, overLimit } from '@handfast/errors';
import type { Decider, Projection } from '@handfast/event-log';
import type { JSONColumnType } from 'kysely';

export const SCOPES_STREAM = 'scopes';

export interface ScopeTables {
  scopes: { id: string; scope: JSONColumnType<Scope> };
}

export const SCOPES_MIGRATION = `create table scopes (id text collate "C" primary key, scope json not null);`;

type Command = { type: 'import'; scopes: Scope[] } | { type: 'remove'; id: string };

/** The imported scopes, by id. */
export const importsDecider: Decider<Map<string, Scope>, Command, PolicyEvent> = {
  decide(imported, command) {
    if (command.type === 'remove') {
      if (imported?.has(command.id)) return [{ type: 'ScopeRemoved', data: { id: command.id } }];
      throw new HandfastError('not_found', `No scope ${command.id} has been imported.`);
    }
    const scopes = command.scopes.filter((one) => !isDeepStrictEqual(one, imported?.get(one.id)));
    const added = scopes.filter(({ id }) => !imported?.has(id));
    const count = (imported?.size ?? 0) + added.length;
    if (count > MAX_IMPORTED_SCOPES)
      throw overLimit(`The limit is ${MAX_IMPORTED_SCOPES} imported scopes.`, {
        limit: MAX_IMPORTED_SCOPES,
        count,
      });
    return scopes.length > 0 ? [{ type: 'ScopesImported', data: { scopes } }] : [];
  },

  evolve(before, event) {
    const imported = new Map(before);
    if (event.type === 'ScopeRemoved') imported.delete(event.data.id);
    if (event.type === 'ScopesImported')
      for (const scope of event.data.scopes) imported.set(scope.id, scope);
    return imported;
  },
};

type Event = Extract<PolicyEvent, { type: 'ScopesImported' | 'ScopeRemoved' }>;

export const scopesProjection: Projection<Event, ScopeTables> = {
  tables: ['scopes'],
  types: ['ScopesImported', 'ScopeRemoved'],
  async apply(tx, events) {
    for (const { type, data } of events) {
      const ids = type === 'ScopeRemoved' ? [data.id] : data.scopes.map(({ id }) => id);
      await tx.deleteFrom('scopes').where('id', 'in', ids).execute();
      if (type === 'ScopeRemoved') continue;
      const rows = data.scopes.map((scope) => ({ id: scope.id, scope: JSON.stringify(scope) }));
      await tx.insertInto('scopes').values(rows).execute();
    }
  },
};
