import './agreements.css';
import type { CallGrid } from '@handfast/contracts';
import type { ReactNode } from 'react';
import type { Pair } from './pair-check.tsx';

type Agent = CallGrid['callers']['agents'][number];
type Cell = CallGrid['cells'][number];

const MARKS: Record<Cell['by'], string> = {
  agreement: 'By an agreement',
  connection: 'By a connection of their own',
  stopped: 'Stopped',
};

/** The length of its team's run, for the agent that begins one. */
function runAt(agents: Agent[], index: number): number | undefined {
  const owner = agents[index]?.owner;
  return agents[index - 1]?.owner === owner
    ? undefined
    : agents.filter((one) => one.owner === owner).length;
}

export function Legend(): ReactNode {
  return (
    <div className="call-legend dim small">
      {Object.entries(MARKS).map(([by, words]) => (
        <span key={by}>
          <span className="call-mark" data-by={by} /> {words}
        </span>
      ))}
    </div>
  );
}

/** A row for each caller, and a column for each callee. A keyboard has "Check a pair" for the click. */
export function Grid({ grid, check }: { grid: CallGrid; check: (pair: Pair) => void }): ReactNode {
  const [rows, columns] = [grid.callers.agents, grid.callees.agents];
  const cells = new Map(grid.cells.map((cell) => [`${cell.caller} ${cell.callee}`, cell]));
  const runs = columns.map((_, index) => runAt(columns, index));

  function cellOf(caller: Agent, callee: Agent, index: number): ReactNode {
    const [from, to] = [caller.name, callee.name];
    const shared = { 'data-begins': runs[index] };
    if (from === to || !(caller.isOwn || callee.isOwn))
      return <td key={to} {...shared} data-void />;
    const cell = cells.get(`${from} ${to}`);
    const words = cell?.by === 'agreement' ? `By ${cell.agreement}` : cell && MARKS[cell.by];
    return (
      <td
        key={to}
        {...shared}
        title={`${from} → ${to}: ${words ?? 'No terms'}`}
        onClick={() => check({ from, to })}
      >
        {cell && <span className="call-mark" data-by={cell.by} role="img" aria-label={words} />}
      </td>
    );
  }

  return (
    <div className="call-grid" tabIndex={0} role="group" aria-label="Callers by callees">
      <table>
        <thead>
          <tr>
            <td colSpan={2} rowSpan={2} className="dim">
              Each row has terms to call the columns that are marked.
            </td>
            {columns.map(
              ({ owner }, index) =>
                runs[index] && (
                  <th key={owner} scope="colgroup" colSpan={runs[index]} title={owner} data-begins>
                    <div>{owner}</div>
                  </th>
                ),
            )}
          </tr>
          <tr>
            {columns.map(({ name, isObserved }, index) => (
              <th key={name} scope="col" title={name} data-begins={runs[index]}>
                <span data-tone={isObserved ? 'wait' : undefined}>
                  {name}
                  {isObserved && ' (observed)'}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((caller, index) => {
            const run = runAt(rows, index);
            return (
              <tr key={caller.name} data-begins={run}>
                {run && (
                  <th scope="rowgroup" rowSpan={run} title={caller.owner}>
                    {caller.owner}
                  </th>
                )}
                <th scope="row" title={caller.name}>
                  {caller.name}
                </th>
                {columns.map((callee, column) => cellOf(caller, callee, column))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
