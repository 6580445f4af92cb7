import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Operation } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { type About, useMay } from '../api/may.ts';
import { SETUP } from '../api/setup.ts';
import { revealed } from '../ui/words.ts';
import { hostedNameOf, shortNameOf } from './names.ts';

export const nameOf = (did: string): string => revealed(shortNameOf(did, SETUP.publicUrls));

/** An agent as it would be typed into a field. */
export const referenceOf = (did = ''): string => hostedNameOf(did, SETUP.publicUrls) ?? did;

export interface Destination<Name extends Operation> {
  to: string;
  /** What the page reads or does, and for which thing. */
  needs: Name;
  about?: About<Name>;
}

/** To someone who would be turned away there, it is plain text. */
export function LinkIf<Name extends Operation>({
  to,
  needs,
  about,
  children,
}: Destination<Name> & { children: ReactNode }): ReactNode {
  return useMay(needs, about) ? <Link href={to}>{children}</Link> : children;
}

export function Party({ did, linked }: { did: string; linked?: boolean }): ReactNode {
  const name = linked && hostedNameOf(did, SETUP.publicUrls);
  const shown = <bdi title={did}>{nameOf(did)}</bdi>;
  return name ? (
    <LinkIf to={`/agents/${name}`} needs="showAgent" about={{ agent: name }}>
      {shown}
    </LinkIf>
  ) : (
    shown
  );
}

export function Direction({
  caller,
  callee,
}: {
  caller: string | null;
  callee: string;
}): ReactNode {
  return (
    <span>
      {caller ? <Party did={caller} /> : <span className="dim">Unknown caller</span>}
      <span className="dim" role="img" aria-label="to">
        {' → '}
      </span>
      <Party did={callee} />
    </span>
  );
}

/** A call to an observed agent has such an id in place of a connection's. */
const isObserved = (id: string): boolean => id.startsWith('observed_');

/** The parties to a connection that is known only by its id. */
export function Between({
  connectionId,
  callee,
}: {
  connectionId: string;
  callee?: string;
}): ReactNode {
  const { data } = useRead(
    'showConnection',
    { connectionId },
    { enabled: !isObserved(connectionId) },
  );
  // A name alone would stand where the caller's does in other rows.
  if (!data)
    return (
      callee && (
        <span>
          <span className="dim">To </span>
          <Party did={callee} />
        </span>
      )
    );
  const { audience, subject } = data;
  return callee === audience ? (
    <Direction caller={subject} callee={audience} />
  ) : (
    <Direction caller={audience} callee={subject} />
  );
}

export function ConnectionLink({ id }: { id: string }): ReactNode {
  if (isObserved(id)) return <span className="dim">None: the agent was being observed</span>;
  return (
    <LinkIf to={`/connections/${id}`} needs="showConnection" about={{ connectionId: id }}>
      <code>{id}</code>
    </LinkIf>
  );
}

export function TaskLink({ id }: { id: string }): ReactNode {
  return (
    <LinkIf to={`/tasks/${id}`} needs="showTask" about={{ id }}>
      <code>{id}</code>
    </LinkIf>
  );
}

export function DecisionLink({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <LinkIf to={`/audit/${id}`} needs="explainDecision" about={{ id }}>
      {children}
    </LinkIf>
  );
}
