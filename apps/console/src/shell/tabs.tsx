import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Section } from './sections.ts';

/** The pages that share a place in the navigation, shown while one of them is open. */
export function Tabs({ sections }: { sections: Section[] }): ReactNode {
  const [here] = useLocation();
  const section = sections.find(({ pages }) =>
    pages.some(([path, , , tab]) => tab && path === here),
  );
  const tabs = section?.pages.filter(([, , , tab]) => tab) ?? [];
  return (
    tabs.length > 1 && (
      <div className="tabs" role="group" aria-label={`Pages of ${section?.label}`}>
        {tabs.map(([path, , , tab]) => (
          <Link key={path} href={path} aria-current={path === here ? 'page' : undefined}>
            {tab}
          </Link>
        ))}
      </div>
    )
  );
}
