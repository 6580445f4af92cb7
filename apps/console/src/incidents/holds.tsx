import type { LegalHold } from '@handfast/contracts';
import { Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { Between, ConnectionLink } from '../parts/links.tsx';
import { Aside, List } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';

/** Whether a hold covers this connection or, with none named, everything. Undefined until known. */
export function useIsHeld(connection: string | undefined, enabled = true): boolean | undefined {
  const { data } = useRead(
    'listLegalHolds',
    { covering: connection ?? 'all', limit: 1 },
    { enabled },
  );
  return data && data.items.length > 0;
}

export function PlaceHold({ connection }: { connection?: string }): ReactNode {
  return (
    <Action
      operation="placeLegalHold"
      label="Place a legal hold"
      title="Place a legal hold"
      confirm="Place the hold"
      button={SMALL}
      input={(fields) => ({ connection: fields.connection, reason: fields.reason ?? '' })}
      done="The hold is in place."
    >
      <p>Nothing that it covers is erased, on request or by age, until an admin releases it.</p>
      <TextInput
        name="connection"
        label="Connection"
        description="Its renewals are covered too. Leave it empty to hold everything."
        placeholder="Everything"
        defaultValue={connection}
      />
      <Textarea name="reason" label="Reason" required maxLength={500} data-autofocus />
    </Action>
  );
}

export function HeldNotice({ connection }: { connection: string }): ReactNode {
  return (
    useIsHeld(connection) && (
      <Notice title="Under a legal hold">
        None of its calls can be erased. <Link href="/audit/erasure">See the holds</Link>
      </Notice>
    )
  );
}

function Release({ id }: LegalHold): ReactNode {
  return (
    <Action
      operation="releaseLegalHold"
      about={{ id }}
      label="Release"
      title="Release this hold?"
      button={SMALL}
      danger
      done="The hold is released."
    >
      <p>Unless another hold covers it, whatever is past its retention is then erased for good.</p>
    </Action>
  );
}

export function Holds(): ReactNode {
  return (
    <Panel title="Legal holds" flush actions={<PlaceHold />}>
      <List
        operation="listLegalHolds"
        input={{}}
        size={10}
        keyOf={({ id }) => id}
        empty={<Empty title="No hold is in place">A hold keeps evidence from being erased.</Empty>}
        columns={[
          {
            head: 'Covers',
            cell: ({ connectionId }) =>
              connectionId ? (
                <>
                  <Between connectionId={connectionId} />
                  <Aside>
                    <ConnectionLink id={connectionId} />
                  </Aside>
                </>
              ) : (
                <b>Everything</b>
              ),
          },
          { head: 'Reason', cell: ({ reason }) => <Written text={reason} /> },
          { head: 'Placed', kind: 'extra end', cell: ({ placedAt }) => <Time at={placedAt} /> },
          { head: 'Release', unheaded: true, kind: 'end', cell: (hold) => <Release {...hold} /> },
        ]}
      />
    </Panel>
  );
}
