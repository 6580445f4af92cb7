import { BUILT_IN_CATALOG, type Obligation } from '@handfast/arp';
import { expect, it } from 'vitest';
import type { Connection } from '../connections/connection.ts';
import { renewedGrant } from './renewal.ts';

const own = { type: 'require_principal_confirmation', params: {} };
const forced = { type: 'notify_principal', params: {} };

it.each<[string, Obligation[], Obligation[], Obligation[]]>([
  ['forces what it did', [forced, own], [forced], [own]],
  ['has begun to force one', [own], [forced], [own]],
  ['has stopped forcing one', [forced, own], [], [forced, own]],
  ['forces one that the owner gave too', [forced, own, forced], [forced], [own, forced]],
])("keeps the owner's obligations if the scope %s", (_, signed, forcedToday, kept) => {
  const scope = { ...BUILT_IN_CATALOG.scopes[0]!, obligations_forced: forcedToday };
  const old = {
    terms: { audience: 'did:web:caller.example', obligations: signed },
    scopes: [{ id: scope.id, params: {} }],
  } as Connection;
  const catalog = { ...BUILT_IN_CATALOG, scopes: [scope] };
  expect(renewedGrant(old, { scopes: [], obligations: [] }, catalog).obligations).toEqual(kept);
});
