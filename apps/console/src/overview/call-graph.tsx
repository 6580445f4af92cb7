import type { Connection } from '@handfast/contracts';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { pathWith, useFilters } from '../parts/address.ts';
import { AgentFilter } from '../parts/filters.tsx';
import { nameOf, Party } from '../parts/links.tsx';
import { RowLink } from '../parts/list.tsx';
import { Table } from '../parts/table.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { DrawingPanel } from './drawing-panel.tsx';

/** More lines than this cannot be told apart. */
const MAX_EDGES = 12;
const [HEAD, ROW, NODE_HEIGHT, CHARACTER_WIDTH] = [22, 36, 28, 7.5];

/** Each caller is put near the agents that it calls, which keeps the crossings few. */
function columnsOf(connections: Connection[]): [callers: string[], callees: string[]] {
  const callees = [...new Set(connections.map(({ subject }) => subject))].sort();
  const centreOf = (caller: string): number => {
    const own = connections.filter(({ audience }) => audience === caller);
    return own.reduce((sum, { subject }) => sum + callees.indexOf(subject), 0) / own.length;
  };
  const callers = [...new Set(connections.map(({ audience }) => audience))];
  return [callers.sort((a, b) => centreOf(a) - centreOf(b)), callees];
}

function Graph({ connections, width }: { connections: Connection[]; width: number }): ReactNode {
  const [, navigate] = useLocation();
  const [pointed, setPointed] = useState<string>();
  const [callers, callees] = columnsOf(connections);
  const rows = Math.max(callers.length, callees.length);
  const nodeWidth = Math.min(190, width * 0.35);
  const room = Math.floor((nodeWidth - 16) / CHARACTER_WIDTH);
  const yOf = (column: string[], did: string): number =>
    HEAD + ((column.indexOf(did) + 0.5) * rows * ROW) / column.length;

  const nodesOf = (column: string[], x: number): ReactNode =>
    column.map((did) => {
      const name = nameOf(did);
      return (
        <g
          key={did}
          transform={`translate(${x} ${yOf(column, did)})`}
          onPointerEnter={() => setPointed(did)}
          onPointerLeave={() => setPointed(undefined)}
        >
          <title>{did}</title>
          <rect y={-NODE_HEIGHT / 2} width={nodeWidth} height={NODE_HEIGHT} rx={7} />
          <text x={10} y={4.5}>
            {name.length > room ? `${name.slice(0, room - 1)}…` : name}
          </text>
        </g>
      );
    });

  return (
    <svg
      className="graph"
      height={HEAD + rows * ROW}
      role="img"
      aria-label="Who may call whom, as a graph. The table lists the connections."
    >
      <text y={10}>Caller</text>
      <text x={width - nodeWidth} y={10}>
        May call
      </text>
      {connections.map(({ connectionId, audience, subject }) => {
        const [from, to, end] = [
          yOf(callers, audience),
          yOf(callees, subject),
          width - nodeWidth - 3,
        ];
        const line = `M${nodeWidth} ${from}C${width / 2} ${from} ${width / 2} ${to} ${end - 8} ${to}h8m-5 -4l5 4l-5 4`;
        return (
          <g
            key={connectionId}
            className="link"
            data-faded={pointed !== undefined && pointed !== audience && pointed !== subject}
            onClick={() => navigate(`/connections/${connectionId}`)}
          >
            <title>{`${nameOf(audience)} may call ${nameOf(subject)}`}</title>
            <path className="edge" d={line} />
            <path className="reach" d={line} />
          </g>
        );
      })}
      {nodesOf(callers, 0)}
      {nodesOf(callees, width - nodeWidth)}
    </svg>
  );
}

export function CallGraph(): ReactNode {
  const [{ agent }] = useFilters();
  const query = useRead(
    'listConnections',
    { status: 'active', agent, limit: MAX_EDGES },
    { keep: true },
  );
  const connections = query.data?.items ?? [];
  const nothing = (
    <Empty title="No connection is active">An agent answers only those it is paired with.</Empty>
  );
  const tooMany = (
    <Empty title="There are too many connections to draw">
      Pick an agent, or <Link href="/agreements/teams">see them by team</Link>.
    </Empty>
  );
  return (
    <DrawingPanel
      title="Who may call whom"
      actions={<AgentFilter width={104} />}
      instead={
        query.error || connections.length === 0 ? (
          <Loaded query={query}>{() => (query.error ? null : nothing)}</Loaded>
        ) : (
          !agent && query.data?.next_cursor && tooMany
        )
      }
      table={
        <Table
          rows={connections}
          keyOf={({ connectionId }) => connectionId}
          columns={[
            {
              head: 'Caller',
              cell: (row) => (
                <RowLink to={`/connections/${row.connectionId}`}>
                  <Party did={row.audience} />
                </RowLink>
              ),
            },
            { head: 'May call', cell: ({ subject }) => <Party did={subject} /> },
          ]}
        />
      }
    >
      {(width) => (
        <>
          <Graph connections={connections} width={width} />
          <p className="dim small">
            Active connections. The registry or a guardrail may still refuse a call.
          </p>
          {query.data?.next_cursor && (
            <p className="dim small">
              These are its newest {MAX_EDGES}.{' '}
              <Link href={pathWith('/connections', { agent })}>See all</Link>
            </p>
          )}
        </>
      )}
    </DrawingPanel>
  );
}
