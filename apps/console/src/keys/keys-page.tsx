import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { Aside } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Copyable } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { MasterKeyPanel } from './master-key.tsx';
import { OverlapField, overlapOf } from './overlap.tsx';
import { RotateAll } from './rotate-all.tsx';

type Key = Output<'listGatewayKeys'>['keys'][number];

const PURPOSES: Record<Key['purpose'], string> = {
  statement: 'Statements for runtimes',
  receipt: 'Registry records and receipts',
  witness: "Cosignatures of others' logs",
};

function LedgerKey(): ReactNode {
  const rotate = (
    <Action
      operation="rotateLedgerKey"
      label="Rotate"
      title="Replace the ledger's key"
      button={SMALL}
      outcome={({ key, index }) => (
        <>
          <p>Both keys have signed record {index}. Give your auditors the new one.</p>
          <Copyable label="The ledger's new key" text={key} />
        </>
      )}
    >
      <p>Its history goes on, and witnesses follow. Your auditors will need the new key.</p>
    </Action>
  );
  return (
    <Panel title="The ledger's key" actions={rotate}>
      <p className="dim">With it, anyone can verify an export, a checkpoint or a receipt.</p>
      <Loaded query={useRead('showLedgerKey', {})}>
        {({ key }) => <Copyable label="The ledger's key" text={key} />}
      </Loaded>
    </Panel>
  );
}

function Standing({ signs, signsFrom, retiresAt }: Key): ReactNode {
  if (signs) return <Status value="current" label="Signing" />;
  if ((signsFrom && Date.parse(signsFrom) > Date.now()) || !retiresAt)
    return <Status value="pending" label="Signs next" />;
  return <Status value="retiring" label="Still valid" />;
}

function SigningKeys(): ReactNode {
  const actions = (
    <Group gap="xs">
      <Action
        operation="rotateGatewayKeys"
        label="Rotate statement and registry keys"
        title="Replace the statement and registry keys"
        confirm="Rotate"
        button={SMALL}
        input={overlapOf}
        done="The new keys are published."
      >
        <p>With an overlap, each new key is published for a few minutes before it signs.</p>
        <OverlapField />
      </Action>
      <Action
        operation="rotateWitnessKey"
        label="Rotate witness key"
        title="Replace the witness key"
        confirm="Rotate"
        button={SMALL}
        done="The witness key is replaced."
      >
        <p>
          The old one stops at once. Whoever added this gateway as a witness by hand needs the new
          key.
        </p>
      </Action>
    </Group>
  );
  return (
    <Panel title="Signing keys" actions={actions} flush>
      <Loaded query={useRead('listGatewayKeys', {}, { live: true })}>
        {({ keys }) => (
          <Table
            rows={keys}
            keyOf={({ kid }) => kid}
            columns={[
              {
                head: 'Signs',
                cell: ({ purpose, kid }) => (
                  <>
                    {PURPOSES[purpose]}
                    <Aside>
                      <code>{kid}</code>
                    </Aside>
                  </>
                ),
              },
              {
                head: 'From',
                kind: 'extra end',
                cell: ({ signsFrom }) =>
                  signsFrom ? <Time at={signsFrom} /> : <span className="dim">The start</span>,
              },
              {
                head: 'Ends',
                kind: 'extra end',
                cell: ({ retiresAt }) => retiresAt && <Time at={retiresAt} />,
              },
              { head: 'Status', kind: 'end', cell: (key) => <Standing {...key} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function KeysPage(): ReactNode {
  return (
    <Page
      title="Gateway keys"
      lead="The gateway's own. An agent's keys are on its page."
      actions={<RotateAll />}
    >
      <div className="columns">
        <MasterKeyPanel />
        <LedgerKey />
      </div>
      <SigningKeys />
    </Page>
  );
}
