import { type ReactNode, useEffect, useRef } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { useRead, useSession } from '../api/hooks.ts';
import { Party } from '../parts/links.tsx';
import { Page } from '../parts/page.tsx';
import { Toast } from '../parts/toast.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Time } from '../ui/time.tsx';
import { Outage, WatchedLogAlarms } from './banners.tsx';
import { SECTIONS, sectionsFor } from './sections.ts';
import { Sidebar } from './sidebar.tsx';
import { Tabs } from './tabs.tsx';

const SHOWN_OBSERVED = 5;

function Observing(): ReactNode {
  const { data } = useRead('listObserved', { limit: SHOWN_OBSERVED }, { live: true });
  return (
    !!data?.items.length && (
      <Notice tone="wait" title="Observed, and not enforced">
        These agents take calls that have no credential or no connection:
        {data.items.map(({ agent, until }) => (
          <div key={agent}>
            <Party did={agent} linked />, until <Time at={until} as="both" />
          </div>
        ))}
        <Link href="/agreements/observing">
          {data.next_cursor ? 'See them all, and what they were given' : 'See what they were given'}
        </Link>
      </Notice>
    )
  );
}

function Dead({ title, children }: { title: string; children: string }): ReactNode {
  return (
    <Page title={title}>
      <Panel flush>
        <Empty title="There is nothing to show">{children}</Empty>
      </Panel>
    </Page>
  );
}

export function Frame(): ReactNode {
  const [path] = useLocation();
  const { operations } = useSession();
  const main = useRef<HTMLElement>(null);
  const sections = sectionsFor(operations);
  const home = sections[0]?.pages[0][0] ?? '/';

  // As after a page load: a screen reader and the Tab key start from the new page's top.
  useEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <div className="frame">
      <Sidebar sections={sections} />
      <main ref={main} tabIndex={-1} className="stack">
        <Outage />
        <WatchedLogAlarms />
        <Observing />
        <Tabs sections={sections} />
        <Boundary key={path}>
          <Switch>
            {home !== '/' && (
              <Route path="/">
                <Redirect to={home} replace />
              </Route>
            )}
            {SECTIONS.flatMap(({ pages }) => pages).map(([pattern, Shown, needs]) => (
              <Route key={pattern} path={pattern}>
                {operations.includes(needs) ? (
                  <Shown />
                ) : (
                  <Dead title="No access">Your role does not open this page.</Dead>
                )}
              </Route>
            ))}
            <Route>
              <Dead title="Page not found">The console has no page at this address.</Dead>
            </Route>
          </Switch>
        </Boundary>
      </main>
      <Toast />
    </div>
  );
}
