import type { Page } from '@handfast/contracts';
import { Button, Group } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { Link, useRouter } from 'wouter';
import type { Input, Operation, Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { Loaded } from '../ui/states.tsx';
import { useFilters } from './address.ts';
import { type Column, Table } from './table.tsx';

type Paged = { [Name in Operation]: Output<Name> extends Page<unknown> ? Name : never }[Operation];
export type RowOf<Name extends Paged> = Output<Name> extends Page<infer Row> ? Row : never;

interface PagesProps<Name extends Paged> {
  operation: Name;
  input: Input<Name>;
  size?: number;
  /** The first page is read again every few seconds. */
  live?: boolean;
  /** Its page is kept in the address, so that Back returns to it. One list of a page may do so. */
  addressed?: boolean;
  empty: ReactNode;
  /** What must be read before the rows. */
  header?: (page: Output<Name>) => ReactNode;
  /** What else an answer has to say, under its rows. */
  footer?: (page: Output<Name>) => ReactNode;
}

/** The cursors that lead to the page in view. */
function useTrail(input: object, addressed = false): [string[], (cursors: string[]) => void] {
  const asked = JSON.stringify(input);
  const [trail, setTrail] = useState({ asked, cursors: [] as string[] });
  const [{ page }, change] = useFilters();
  if (addressed) return [page?.split(' ') ?? [], (cursors) => change({ page: cursors.join(' ') })];
  return [trail.asked === asked ? trail.cursors : [], (cursors) => setTrail({ asked, cursors })];
}

/** One page at a time, by cursor, so that the length of a list costs nothing. */
export function Pages<Name extends Paged>(
  props: PagesProps<Name> & { children: (rows: RowOf<Name>[]) => ReactNode },
): ReactNode {
  const { operation, input, size = 25, live, empty, children } = props;
  const [cursors, setCursors] = useTrail(input, props.addressed);
  const query = useRead(
    operation,
    { ...input, limit: size, cursor: cursors.at(-1) },
    { live: live && cursors.length === 0, keep: true },
  ) as UseQueryResult<Page<RowOf<Name>>>;
  const turnTo = (next: string[]): void => {
    if (!query.isPlaceholderData) setCursors(next);
  };

  return (
    <Loaded query={query}>
      {({ items, next_cursor: next }) => (
        <div className="pages" aria-busy={query.isPlaceholderData}>
          {props.header?.(query.data as Output<Name>)}
          {items.length > 0 ? children(items) : empty}
          {props.footer?.(query.data as Output<Name>)}
          {(next !== null || cursors.length > 0) && (
            <Group className="pager" gap="xs">
              <span className="dim small">Page {cursors.length + 1}</span>
              <Button
                variant="default"
                size="xs"
                ml="auto"
                disabled={cursors.length === 0}
                onClick={() => turnTo(cursors.slice(0, -1))}
              >
                Previous
              </Button>
              <Button
                variant="default"
                size="xs"
                disabled={next === null}
                onClick={() => next && turnTo([...cursors, next])}
              >
                Next
              </Button>
            </Group>
          )}
        </div>
      )}
    </Loaded>
  );
}

interface ListProps<Name extends Paged> extends PagesProps<Name> {
  columns: Column<RowOf<Name>>[];
  keyOf: (row: RowOf<Name>) => string;
}

export function List<Name extends Paged>({ columns, keyOf, ...pages }: ListProps<Name>): ReactNode {
  return (
    <Pages {...pages}>{(rows) => <Table rows={rows} columns={columns} keyOf={keyOf} />}</Pages>
  );
}

interface RowLinkProps {
  to: string;
  /** From a page that holds unsaved work. */
  newTab?: boolean;
  children: ReactNode;
}

/** Where a row leads. */
export function RowLink({ to, newTab, children }: RowLinkProps): ReactNode {
  const { base } = useRouter();
  return newTab ? (
    <a href={base + to} target="_blank" data-opens className="row-link">
      {children}
    </a>
  ) : (
    <Link href={to} data-opens className="row-link">
      {children}
    </Link>
  );
}

function offerWhole({ currentTarget: line }: MouseEvent<HTMLElement>): void {
  line.title = line.scrollHeight > line.clientHeight ? line.textContent : '';
}

/** A second, quieter line in a cell. If it is cut short, pointing at it shows the whole. */
export function Aside({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="aside" onMouseEnter={offerWhole}>
      {children}
    </div>
  );
}

/** What a narrow window shows under a row's name, in place of the columns that it leaves out. */
export function Folded({ children }: { children: ReactNode }): ReactNode {
  return <div className="folded">{children}</div>;
}
