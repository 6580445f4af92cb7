import { Button, type ButtonProps, Group } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Operation } from '../api/client.ts';
import { useMay } from '../api/may.ts';
import { Panel, useTitle } from '../ui/layout.tsx';
import { isRefusal } from '../ui/http.ts';
import { Loaded } from '../ui/states.tsx';
import { revealed } from '../ui/words.ts';
import { lastAddressOf } from './address.ts';
import type { Destination } from './links.tsx';

type Parent = [label: string, path: string];

interface PageProps {
  title: string;
  parent?: Parent;
  status?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  /** For a form, or a text that is read from top to bottom. */
  narrow?: boolean;
  children: ReactNode;
}

export function Page({
  title,
  parent,
  status,
  lead,
  actions,
  narrow,
  children,
}: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className="page stack" data-narrow={narrow}>
      <div className="page-head">
        <div>
          {parent && (
            <Link href={lastAddressOf(parent[1])} className="back">
              <span aria-hidden>‹ </span>
              {parent[0]}
            </Link>
          )}
          <Group gap="xs">
            <h1>{revealed(title)}</h1>
            {status}
          </Group>
          {lead && <p className="dim">{lead}</p>}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </div>
      {children}
    </div>
  );
}

interface DetailProps<Data> {
  query: UseQueryResult<Data>;
  /** Shown until there is something to name the page after. */
  title: string;
  parent: Parent;
  children: (data: Data, parent: Parent) => ReactNode;
}

/** The page of one thing, which has first to be loaded. */
export function Detail<Data>({ query, title, parent, children }: DetailProps<Data>): ReactNode {
  const loaded = <Loaded query={query}>{(data) => children(data, parent)}</Loaded>;
  if (query.data !== undefined && !isRefusal(query.error)) return loaded;
  return (
    <Page title={title} parent={parent}>
      <Panel flush>{loaded}</Panel>
    </Page>
  );
}

/** A link that looks like a button, for those who may do what it leads to. */
export function Go<Name extends Operation>({
  to,
  needs,
  about,
  ...button
}: Destination<Name> & ButtonProps): ReactNode {
  return useMay(needs, about) && <Button component={Link} href={to} {...button} />;
}
