import { Button, Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { type Output, requestOf } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { Action } from '../parts/action.tsx';
import { Loaded } from '../ui/states.tsx';
import { Copyable } from '../ui/text.tsx';
import { countOf, shellWordOf } from '../ui/words.ts';
import { instantOf, localOf } from './times.ts';

function Download({ id, records }: Output<'closeExport'>): ReactNode {
  const file = `handfast-${id}.jsonl`;
  return (
    <>
      <Group justify="space-between">
        <p>The export is sealed, with {countOf(records, 'record')}.</p>
        <Button component="a" href={requestOf('readExport', { id }).url} download={file}>
          Download
        </Button>
      </Group>
      <p>
        Check the file with this command, which needs no server. It fails if the download was cut
        short.
      </p>
      <Loaded query={useRead('showLedgerKey', {})}>
        {({ key }) => (
          <Copyable
            label="Command to verify"
            text={`handfast audit verify ${file} --key ${shellWordOf(key)}`}
          />
        )}
      </Loaded>
    </>
  );
}

export function Export({ connection, from, until }: Partial<Record<string, string>>): ReactNode {
  const seesAll = useMay('closeExport', {});
  return (
    <Action
      operation="closeExport"
      label="Export"
      title="Export the audit record"
      confirm="Seal the export"
      input={(fields) => ({
        connection: fields.connection,
        from: instantOf(fields.from),
        until: instantOf(fields.until),
      })}
      outcome={(closed) => <Download {...closed} />}
    >
      <p>
        An export holds every record in its range that is not archived, with the proof that none was
        changed or left out. It takes the connection and the times below, and no other filter.
      </p>
      <TextInput
        name="connection"
        label="Connection"
        required={!seesAll}
        placeholder={seesAll ? 'All' : 'conn_…'}
        defaultValue={connection}
      />
      <div className="pair-of-fields">
        <TextInput
          name="from"
          type="datetime-local"
          label="From (optional)"
          defaultValue={localOf(from)}
        />
        <TextInput
          name="until"
          type="datetime-local"
          label="Until (optional)"
          defaultValue={localOf(until)}
        />
      </div>
    </Action>
  );
}
