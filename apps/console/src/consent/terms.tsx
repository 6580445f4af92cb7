import type { Connection, PlainTerms } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Disclosure, Facts } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Risk } from '../ui/status.tsx';
import { Json, Source, Written } from '../ui/text.tsx';
import { Time, useNow } from '../ui/time.tsx';

type Shown = PlainTerms & Pick<Connection, 'purpose' | 'expires' | 'policies' | 'obligations'>;

/** What the owners sign: first in plain words, then as it is enforced. */
export function Terms({
  terms,
  facts,
  withoutExpiry,
}: {
  terms: Shown;
  facts?: Record<string, ReactNode>;
  /** For terms that something else has ended, or will renew. */
  withoutExpiry?: boolean;
}): ReactNode {
  const { consent, risk, hasOtherRules, purpose, expires, policies, obligations } = terms;
  const isPast = Date.parse(expires) <= useNow();
  return (
    <>
      <Facts
        of={{
          ...facts,
          Purpose: <Written text={purpose} />,
          Terms: consent.length > 0 && (
            <ul className="points">
              {consent.map((line) => (
                <li key={line}>
                  <Written text={line} />
                </li>
              ))}
            </ul>
          ),
          Risk: risk ? <Risk risk={risk} /> : 'Not rated',
          [isPast ? 'Expired' : 'Expires']: !withoutExpiry && <Time at={expires} as="both" />,
        }}
      />
      {hasOtherRules && (
        <Notice tone="wait" title="Some rules are not put into words here">
          They may allow or forbid more than is shown, and their risk is not rated. Read the Cedar.
        </Notice>
      )}
      <Disclosure label="Show the Cedar">
        <p className="dim">A call goes through only if a rule permits it and none forbids it.</p>
        <Source text={policies.join('\n\n')} />
        {obligations.length > 0 && <Json value={{ obligations }} />}
      </Disclosure>
    </>
  );
}
