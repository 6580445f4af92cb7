import { NativeSelect } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Action, SMALL } from '../parts/action.tsx';
import { nameOf } from '../parts/links.tsx';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Time } from '../ui/time.tsx';
import { ConnectionStatus, End } from './connection-status.tsx';
import type { Shown } from './notices.tsx';
import { OverlapField } from './overlap.tsx';
import { canSignAgain, isRenewable } from './standing.ts';
import { spanOf } from '../ui/words.ts';

function Schedule({ connection }: Shown): ReactNode {
  const { agreement, renew, renewsAt, overlapSeconds, partner, subject, kind } = connection;
  if (!connection.ownKeyHolders)
    return 'Whether the gateway can sign a renewal is unknown, since the identity service did not answer.';
  const [holder] = connection.ownKeyHolders;
  if (agreement && holder)
    return `The owner of ${nameOf(holder)} keeps its own key, so the agreement cannot renew it. It lasts until it expires.`;
  if (agreement) return 'Its agreement renews it when it is used.';
  if (holder)
    return `The owner of ${nameOf(holder)} keeps its own key, so it signs renewals on the command line, and the bearer cannot be rotated.`;
  if (kind === 'remote' && partner === subject)
    return renew === 'auto'
      ? "The partner's renewals are accepted automatically, if the terms are the same and no bearer in use would be cut off."
      : "The partner offers renewals, and each waits for the caller's owner.";
  if (renew === 'manual') return 'It is renewed only by hand.';
  if (!renewsAt) return 'Automatic renewal is on, and is paused for now.';
  return (
    <>
      {kind === 'remote' ? 'A renewal is offered' : 'It is renewed'} automatically,{' '}
      <Time at={renewsAt} />.{' '}
      {kind !== 'local' &&
        `The old bearer stops ${overlapSeconds > 0 ? `${spanOf(overlapSeconds)} later` : 'when it expires'}.`}
    </>
  );
}

function RenewalFields({ connection }: Shown): ReactNode {
  const { kind, partner, subject, overlapSeconds } = connection;
  const [renew, setRenew] = useState<string>(connection.renew);
  const isTheirs = kind === 'remote' && partner === subject;
  return (
    <>
      <NativeSelect
        name="renew"
        label={isTheirs ? "Accept the partner's renewals" : 'Renew'}
        description="Only the same terms are ever signed automatically."
        value={renew}
        onChange={({ target }) => setRenew(target.value)}
        data={[
          { value: 'manual', label: 'By hand' },
          { value: 'auto', label: 'Automatically' },
        ]}
      />
      {renew === 'auto' && partner !== subject && (
        <OverlapField none="When it expires" seconds={overlapSeconds} />
      )}
    </>
  );
}

function canRenewItself({ connection }: Shown): boolean {
  const { connectionId, kind, agreement, partnerInformed } = connection;
  const hasNoGateway = kind === 'remote' && partnerInformed === null;
  const isGrantedBack = kind === 'local' && connectionId.endsWith('-back');
  return !agreement && !hasNoGateway && !isGrantedBack && canSignAgain(connection);
}

/** A connection among its renewals. */
export function LinePanel(shown: Required<Shown>): ReactNode {
  const { connection, line } = shown;
  const { connectionId, renew } = connection;
  const isLive = isRenewable(connection);
  return (
    <Panel
      title="Renewals"
      flush
      actions={
        isLive &&
        (renew === 'auto' || canRenewItself(shown)) && (
          <Action
            operation="setRenewal"
            about={{ connectionId }}
            label="Automatic renewal"
            title="Automatic renewal"
            confirm="Save"
            button={SMALL}
            input={(fields) => ({
              renew: fields.renew === 'auto' ? ('auto' as const) : ('manual' as const),
              overlapSeconds: Number(fields.overlapSeconds ?? 0),
            })}
            done="Saved. It holds for later renewals too."
          >
            <RenewalFields connection={connection} />
          </Action>
        )
      }
    >
      {isLive && (
        <div className="panel-body">
          <p>
            <Schedule {...shown} />
          </p>
        </div>
      )}
      <List
        operation="listConnections"
        input={{ line: line.current }}
        size={5}
        live
        empty={null}
        keyOf={(row) => row.connectionId}
        columns={[
          {
            head: 'Connection',
            cell: ({ connectionId: id, replaces, countersigner }) => (
              <>
                {id === connectionId ? (
                  <>
                    <code>{id}</code> <span className="dim">(this one)</span>
                  </>
                ) : (
                  <RowLink to={`/connections/${id}`}>
                    <code>{id}</code>
                  </RowLink>
                )}
                <Aside>
                  {replaces
                    ? `${countersigner ? 'Renews' : 'Offered to renew'} ${replaces}`
                    : 'The first terms'}
                </Aside>
              </>
            ),
          },
          {
            head: 'Proposed',
            kind: 'extra',
            cell: ({ createdAt }) => <Time at={createdAt} as="precise" />,
          },
          { head: 'Status', cell: (row) => <ConnectionStatus connection={row} /> },
          { head: 'End', kind: 'extra end', cell: (row) => <End connection={row} /> },
        ]}
      />
    </Panel>
  );
}
