import { Checkbox, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Output } from '../api/client.ts';
import { Action } from '../parts/action.tsx';
import { SaveJson } from '../parts/save-json.tsx';
import { useOutlivingSession } from '../shell/curtain.tsx';
import { Facts } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Copyable, Written } from '../ui/text.tsx';
import { OverlapField, overlapOf } from './overlap.tsx';

type Report = Output<'rotateAllKeys'>;
type Named = Report['rotated'][number];

const SHOWN_NAMES = 10;

function groupsOf<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  return [...new Set(items.map(keyOf))].map((key) => [
    key,
    items.filter((item) => keyOf(item) === key),
  ]);
}

const countsOf = (keys: Named[]): string =>
  groupsOf(keys, ({ kind }) => kind)
    .map(([kind, { length }]) => `${kind} (${length})`)
    .join(', ');

function namesOf(keys: Named[]): string {
  const names = keys.slice(0, SHOWN_NAMES).map(({ kind, name }) => `${kind} ${name}`);
  const more = keys.length - names.length;
  return names.join(', ') + (more > 0 ? `, and ${more} more in the report` : '');
}

function Outcome({ report }: { report: Report }): ReactNode {
  useOutlivingSession();
  const { key, rotated, held, failed, replace } = report;
  return (
    <>
      {groupsOf(failed, ({ error }) => error).map(([error, keys]) => (
        <Notice key={error} tone="bad" title="Not replaced. Put this right, and rotate again">
          <Written text={`${namesOf(keys)}: ${error}`} />
        </Notice>
      ))}
      <Facts
        of={{ 'Replaced or ended': countsOf(rotated), 'Held by their owners': countsOf(held) }}
      />
      {key && (
        <>
          <p>Give your auditors the ledger's new key.</p>
          <Copyable label="The ledger's new key" text={key} />
        </>
      )}
      {replace.length > 0 && <h3>Left for you, or others, to replace</h3>}
      {groupsOf(replace, ({ remedy }) => remedy).map(([remedy, keys]) => (
        <Notice key={remedy} tone="wait" title={<Written text={namesOf(keys)} />}>
          <Written text={remedy} />
        </Notice>
      ))}
      <Group justify="space-between">
        <p className="dim">This report is not shown again.</p>
        <SaveJson file="handfast-rotation.json" value={report}>
          Save the report
        </SaveJson>
      </Group>
    </>
  );
}

function Theft(): ReactNode {
  useOutlivingSession();
  return (
    <Notice tone="bad" title="The old keys stop at once">
      Every session ends, yours too. Callers may need new bearers. The report that follows lists
      what you must still replace by hand.
    </Notice>
  );
}

function Plan(): ReactNode {
  return (
    <>
      <OverlapField />
      <p>
        Old bearers work until they expire, whatever you choose. The ledger's key and the witness
        key change at once, so tell your auditors, and whoever added this gateway as a witness by
        hand.
      </p>
    </>
  );
}

function Cause(): ReactNode {
  const [isStolen, setStolen] = useState(false);
  return (
    <>
      <Checkbox
        name="compromised"
        label="The keys may have been stolen"
        checked={isStolen}
        onChange={({ target }) => setStolen(target.checked)}
      />
      {isStolen ? <Theft /> : <Plan />}
    </>
  );
}

export function RotateAll(): ReactNode {
  return (
    <Action
      operation="rotateAllKeys"
      label="Rotate all keys"
      title="Replace every key that the gateway holds"
      confirm="Rotate all"
      danger
      input={(fields) => ({ ...overlapOf(fields), compromised: Boolean(fields.compromised) })}
      outcome={(report) => <Outcome report={report} />}
    >
      <p>
        That is the keys on this page, and those of every agent and owner that does not hold its
        own. With many agents it takes minutes.
      </p>
      <Cause />
    </Action>
  );
}
