import type { Witness } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { Aside } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Unpaged } from '../parts/unpaged.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { numberOf } from '../ui/words.ts';
import { AddressFields, addressOf, SOURCES } from './address.tsx';
import { WatchedLogs } from './watched-logs.tsx';

function Standing({ witness: { problem, cosignedAt } }: { witness: Witness }): ReactNode {
  if (!problem)
    return cosignedAt ? (
      <Status value="active" label="Cosigning" />
    ) : (
      <Status value="pending" label="Not yet" />
    );
  return (
    <>
      <Status value="failing" />
      <div className="dim small">
        <Written text={problem} />
      </div>
    </>
  );
}

function Remove({ witness: { key, name } }: { witness: Witness }): ReactNode {
  return (
    <Action
      operation="removeWitness"
      about={{ witness: key }}
      label="Remove"
      title="Remove this witness?"
      danger
      button={SMALL}
      done="The witness is removed."
    >
      <p>
        <Written text={name} /> gets no more checkpoints, and so could not show a later rewrite.
      </p>
    </Action>
  );
}

export function WitnessesPage(): ReactNode {
  const add = (
    <Action
      operation="addWitness"
      label="Add a witness"
      title="Add a witness"
      confirm="Add"
      button={SMALL}
      input={addressOf}
      done="The witness is added."
    >
      <p>It must already know this ledger's key.</p>
      <AddressFields hint="Where it takes checkpoints: a Handfast's public URL and /witness." />
    </Action>
  );
  return (
    <Page
      title="Witnesses"
      lead="A witness cosigns a ledger only while it grows from what it was, so a rewrite shows."
    >
      <Panel title="Who cosigns this ledger" actions={add} flush>
        <Unpaged
          query={useRead('listWitnesses', {}, { live: true })}
          keyOf={({ key }) => key}
          empty={
            <Empty title="Nobody cosigns this ledger">
              So a rewrite would not show. Pair with another Handfast, or add a witness.
            </Empty>
          }
          columns={[
            {
              head: 'Witness',
              cell: ({ name, source, url }) => (
                <div className="named">
                  <Written text={name} />
                  <Aside>
                    {SOURCES[source]} · <Written text={url} />
                  </Aside>
                </div>
              ),
            },
            { head: 'Status', cell: (witness) => <Standing witness={witness} /> },
            { head: 'Records', kind: 'extra end', cell: ({ size }) => numberOf(size) },
            {
              head: 'Cosigned',
              kind: 'extra end',
              cell: ({ cosignedAt }) => cosignedAt && <Time at={cosignedAt} />,
            },
            {
              head: 'Change',
              unheaded: true,
              kind: 'end',
              cell: (witness) => <Remove witness={witness} />,
            },
          ]}
        />
      </Panel>
      <WatchedLogs />
    </Page>
  );
}
