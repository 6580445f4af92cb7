import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Loaded } from '../ui/states.tsx';
import { type Column, Table } from './table.tsx';

interface Props<Row> {
  query: UseQueryResult<{ items: Row[] }>;
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
  empty: ReactNode;
}

/** A list that the server gives whole. */
export function Unpaged<Row>({ query, empty, ...table }: Props<Row>): ReactNode {
  return (
    <Loaded query={query}>
      {({ items }) => (items.length > 0 ? <Table rows={items} {...table} /> : empty)}
    </Loaded>
  );
}
