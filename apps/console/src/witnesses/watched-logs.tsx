import type { WatchedLog } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { Aside } from '../parts/list.tsx';
import { RowActions } from '../parts/row-actions.tsx';
import { SaveJson } from '../parts/save-json.tsx';
import { Unpaged } from '../parts/unpaged.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Copyable, Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { numberOf } from '../ui/words.ts';
import { AddressFields, addressOf, SOURCES } from './address.tsx';

const HINT = "A gateway's public URL, or the prefix of a log's checkpoint.";

function Standing({ log }: { log: WatchedLog }): ReactNode {
  const { status, problem, newOrigin, previousKey } = log;
  const remarks = [
    // The problem is then the same, and names a command in the place of the button.
    newOrigin ? `It has declared a new origin, ${newOrigin}.` : problem,
    previousKey && 'It has changed its key.',
  ];
  return (
    <>
      <Status value={status} />
      <div className="dim small">
        <Written text={remarks.filter(Boolean).join(' ')} />
      </div>
    </>
  );
}

function Actions({ log }: { log: WatchedLog }): ReactNode {
  const { origin, url, evidence, newOrigin } = log;
  return (
    <RowActions>
      {evidence && (
        <SaveJson size="xs" file="evidence.json" value={evidence}>
          Save evidence
        </SaveJson>
      )}
      {newOrigin && (
        <Action
          operation="watchLog"
          label="Accept origin"
          title="Accept its new origin?"
          confirm="Accept"
          button={SMALL}
          input={addressOf}
          done="The new origin is cosigned."
        >
          <p>
            Records that it once signed for stay lost. Accept <Written text={newOrigin} /> only when
            its operator has told you why, and given you its new key.
            {evidence && ' Save the evidence first, since it goes with this row.'}
          </p>
          <AddressFields url={url} hint={HINT} />
        </Action>
      )}
      <Action
        operation="unwatchLog"
        about={{ origin }}
        label="Stop watching"
        title="Stop watching this log?"
        danger
        button={SMALL}
        done="The log is no longer cosigned."
      >
        <p>
          This gateway would no longer notice if <Written text={origin} /> rewrote its history.
          {evidence && ' Save the evidence first.'}
        </p>
      </Action>
    </RowActions>
  );
}

export function WatchedLogs(): ReactNode {
  const watch = (
    <Action
      operation="watchLog"
      label="Watch a log"
      title="Cosign another's log"
      confirm="Watch"
      button={SMALL}
      input={addressOf}
      done="The log is watched."
    >
      <AddressFields hint={HINT} />
    </Action>
  );
  return (
    <>
      <Panel title="Logs that this gateway cosigns" actions={watch} flush>
        <Unpaged
          query={useRead('listWatchedLogs', {}, { live: true })}
          keyOf={({ origin }) => origin}
          empty={
            <Empty title="No log is watched">
              A partner's Handfast is watched once you pair with it.
            </Empty>
          }
          columns={[
            {
              head: 'Log',
              cell: ({ origin, source }) => (
                <div className="named">
                  <Written text={origin} />
                  <Aside>{SOURCES[source]}</Aside>
                </div>
              ),
            },
            { head: 'Status', cell: (log) => <Standing log={log} /> },
            { head: 'Records', kind: 'extra end', cell: ({ size }) => numberOf(size) },
            {
              head: 'Heard',
              kind: 'extra end',
              cell: ({ heardAt }) => heardAt && <Time at={heardAt} />,
            },
            { head: 'Change', unheaded: true, kind: 'end', cell: (log) => <Actions log={log} /> },
          ]}
        />
      </Panel>
      <Panel title="This gateway's witness key">
        <p className="dim">A log's operator needs it, to add this gateway as a witness.</p>
        <Loaded query={useRead('showWitnessKey', {})}>
          {({ key }) => <Copyable label="Witness key" text={key} />}
        </Loaded>
      </Panel>
    </>
  );
}
