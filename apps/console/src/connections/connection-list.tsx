import type { Connection } from '@handfast/contracts';
import type { ReactNode } from 'react';
import type { Input } from '../api/client.ts';
import { Direction } from '../parts/links.tsx';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Written } from '../ui/text.tsx';
import { ConnectionStatus, End } from './connection-status.tsx';

interface Props {
  input: Input<'listConnections'>;
  size?: number;
  empty: ReactNode;
}

function originOf({ agreement, replaces, countersigner }: Connection): string | undefined {
  if (agreement) return `From the agreement ${agreement}`;
  return replaces && !countersigner ? 'An offer to renew' : undefined;
}

/** Unless `input` says otherwise, a line is one row. */
export function ConnectionList({ input, ...props }: Props): ReactNode {
  return (
    <List
      operation="listConnections"
      input={{ withoutReplaced: true, ...input }}
      {...props}
      live
      keyOf={({ connectionId }) => connectionId}
      columns={[
        {
          head: 'Who may call whom',
          cell: ({ connectionId, audience, subject, purpose }) => (
            <>
              <RowLink to={`/connections/${connectionId}`}>
                <Direction caller={audience} callee={subject} />
              </RowLink>
              <Aside>
                <Written text={purpose} />
              </Aside>
            </>
          ),
        },
        {
          head: 'Terms',
          kind: 'extra',
          cell: (connection) => (
            <>
              {originOf(connection)}
              <Aside>
                <Written text={connection.scopes.map(({ id }) => id).join(', ')} />
              </Aside>
            </>
          ),
        },
        { head: 'Status', cell: (connection) => <ConnectionStatus connection={connection} /> },
        { head: 'End', kind: 'extra end', cell: (connection) => <End connection={connection} /> },
      ]}
    />
  );
}
