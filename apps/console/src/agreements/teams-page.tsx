import type { CallGrid, Team } from '@handfast/contracts';
import { Button, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { useIsOwnOnly } from '../api/may.ts';
import { pathWith, useFilters } from '../parts/address.ts';
import { NoRows, TextFilter } from '../parts/filters.tsx';
import { List } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { countOf, numberOf } from '../ui/words.ts';
import { Grid, Legend } from './grid.tsx';
import { type Pair, PairCheck } from './pair-check.tsx';

interface PagerProps {
  label: string;
  axis: CallGrid['callers'];
  offset: number;
  size: number;
  turnTo: (offset: number) => void;
}

function Pager({ label, axis: { count, agents }, offset, size, turnTo }: PagerProps): ReactNode {
  const end = offset + agents.length;
  if (agents.length === count) return <span className="dim small">{countOf(count, label)}</span>;
  return (
    <Group gap="xs">
      <span className="dim small">
        {numberOf(offset + 1)} to {numberOf(end)} of {countOf(count, label)}
      </span>
      <Button
        variant="default"
        size="compact-xs"
        aria-label={`Previous ${label}s`}
        disabled={offset === 0}
        onClick={() => turnTo(Math.max(offset - size, 0))}
      >
        Previous
      </Button>
      <Button
        variant="default"
        size="compact-xs"
        aria-label={`Next ${label}s`}
        disabled={end >= count}
        onClick={() => turnTo(end)}
      >
        Next
      </Button>
    </Group>
  );
}

function WhoMayCall({ check }: { check: (pair: Pair) => void }): ReactNode {
  const [{ callerTeam, calleeTeam, caller, callee }] = useFilters();
  const filters = { callerTeam, calleeTeam, caller, callee };
  const start = { asked: JSON.stringify(filters), row: 0, column: 0 };
  const [turned, turn] = useState(start);
  const { asked, row, column } = turned.asked === start.asked ? turned : start;
  const query = useRead('showCallGrid', { ...filters, row, column }, { keep: true });
  return (
    <Panel title="Agents" actions={<Legend />} flush>
      <div className="filters">
        <TextFilter name="callerTeam" label="Callers' team" />
        <TextFilter name="caller" label="Caller's name" />
        <span className="dim small">may call</span>
        <TextFilter name="calleeTeam" label="Callees' team" />
        <TextFilter name="callee" label="Callee's name" />
      </div>
      <Loaded query={query}>
        {(grid) =>
          grid.callers.count === 0 ? (
            <NoRows title="No agent here has terms with another">
              An agreement or a connection gives them some.
            </NoRows>
          ) : (
            <div className="pages" aria-busy={query.isPlaceholderData}>
              <Group className="filters call-pagers">
                <Pager
                  label="caller"
                  axis={grid.callers}
                  offset={row}
                  size={grid.size}
                  turnTo={(to) => turn({ asked, row: to, column: 0 })}
                />
                <Pager
                  label="callee"
                  axis={grid.callees}
                  offset={column}
                  size={grid.size}
                  turnTo={(to) => turn({ asked, row, column: to })}
                />
              </Group>
              <Grid grid={grid} check={check} />
              <p className="pager dim small">
                A mark shows terms, and takes no account of the registry's restrictions and grants,
                or of guardrails. Pick a square to check that pair against the registry too.
              </p>
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}

const GRID_ID = 'grid';

const showGrid = (): void => document.getElementById(GRID_ID)?.scrollIntoView();

const gridOf = (callerTeam?: string, calleeTeam?: string): string =>
  pathWith('/agreements/teams', { callerTeam, calleeTeam });

function Ties({
  ties,
  pathTo,
}: {
  ties: Team['mayCall'];
  pathTo: (other?: string) => string;
}): ReactNode {
  const { count, first } = ties;
  if (count === 0) return <span className="dim">None</span>;
  return (
    <div className="team-ties">
      {first.map(({ owner, agreements, connections }) => (
        <Link
          key={owner}
          href={pathTo(owner)}
          onClick={showGrid}
          title={`${countOf(agreements, 'agreement')}, ${countOf(connections, 'connection')} of their own`}
        >
          {owner}
        </Link>
      ))}
      {count > first.length && (
        <Link href={pathTo()} onClick={showGrid}>
          and {numberOf(count - first.length)} more
        </Link>
      )}
    </div>
  );
}

export function TeamsPage(): ReactNode {
  const [checked, check] = useState<Pair>();
  const isNarrowed = useIsOwnOnly('showCallGrid');
  return (
    <Page
      title="Who may call whom"
      lead={`Among the agents hosted here. ${isNarrowed ? "Another team's caller appears once it has been connected to one of yours." : 'Partners are under Connections.'}`}
      actions={
        <Button variant="default" onClick={() => check({ from: '', to: '' })}>
          Check a pair
        </Button>
      }
    >
      <Panel title="Teams" flush>
        <List
          operation="listTeams"
          input={{}}
          size={8}
          keyOf={({ owner }) => owner}
          empty={<Empty title="No teams yet">A team is the agents of one owner.</Empty>}
          columns={[
            { head: 'Team', cell: ({ owner }) => <b>{owner}</b> },
            {
              head: 'Has terms to call',
              cell: ({ owner, mayCall }) => (
                <Ties ties={mayCall} pathTo={(other) => gridOf(owner, other)} />
              ),
            },
            {
              head: 'Gives terms to',
              cell: ({ owner, calledBy }) => (
                <Ties ties={calledBy} pathTo={(other) => gridOf(other, owner)} />
              ),
            },
            { head: 'Agents', kind: 'extra end', cell: ({ agents }) => numberOf(agents) },
          ]}
        />
      </Panel>
      <div id={GRID_ID}>
        <WhoMayCall check={check} />
      </div>
      {checked && <PairCheck initial={checked} onClose={() => check(undefined)} />}
    </Page>
  );
}
