import type { ReactNode } from 'react';
import type { Input } from '../api/client.ts';
import { Direction } from '../parts/links.tsx';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';

interface Props {
  input: Input<'listConnections'>;
  size?: number;
  empty: ReactNode;
}

export function ConnectionList(props: Props): ReactNode {
  return (
    <List
      operation="listConnections"
      {...props}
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
          head: 'Scopes',
          kind: 'extra',
          cell: ({ scopes }) => (
            <Aside>
              <Written text={scopes.map(({ id }) => id).join(', ')} />
            </Aside>
          ),
        },
        { head: 'Status', cell: ({ status }) => <Status value={status} /> },
        {
          head: 'Expires',
          kind: 'extra end',
          cell: ({ expires, status, agreement }) =>
            status !== 'revoked' &&
            status !== 'declined' &&
            (agreement ? 'Renews itself' : <Time at={expires} />),
        },
      ]}
    />
  );
}
