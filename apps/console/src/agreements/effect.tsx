import type { AgreementEffect, PlainTerms, Roster } from '@handfast/contracts';
import type { ReactNode } from 'react';
import type { Input } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { FirstRows } from '../parts/first-rows.tsx';
import { Review } from '../parts/review.tsx';
import { announce } from '../parts/toast.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Risk } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { countOf, numberOf } from '../ui/words.ts';
import { fateOf, rosterText } from './words.ts';

export type Offer = Input<'setAgreement'>;

export function plainFactsOf({
  consent,
  risk,
  hasOtherRules,
}: PlainTerms): Record<string, ReactNode> {
  return {
    Terms: (
      <ul className="points">
        {consent.map((line) => (
          <li key={line}>
            <Written text={line} />
          </li>
        ))}
        {hasOtherRules && <li>Rules in Cedar, which may allow or forbid more.</li>}
      </ul>
    ),
    Risk: risk && !hasOtherRules ? <Risk risk={risk} /> : 'Not rated',
  };
}

function Members({ after, joining, leaving }: AgreementEffect['callers']): ReactNode {
  const line = (label: string, roster: Roster): ReactNode =>
    roster.count > 0 && (
      <div>
        <b>{label}:</b> {rosterText(roster)}
      </div>
    );
  return (
    <>
      {rosterText(after)}
      {joining.count < after.count && line('Joining', joining)}
      {line('Leaving', leaving)}
    </>
  );
}

function Effect({ name, effect }: { name: string; effect: AgreementEffect }): ReactNode {
  const { callers, callees, pairs, exempt, observed, plain, warnings } = effect;
  return (
    <>
      {plain && (
        <Facts
          of={{
            Callers: <Members {...callers} />,
            'May call': <Members {...callees} />,
            ...plainFactsOf(plain),
          }}
        />
      )}
      <Panel flush>
        {pairs.length === 0 ? (
          <Empty title="It applies to no pair of agents at present" />
        ) : (
          <FirstRows
            rows={pairs}
            keyOf={({ from, to }) => `${from} ${to}`}
            columns={[
              { head: 'What it would do', cell: (row) => fateOf(row, name) },
              { head: 'Pairs of agents', kind: 'end', cell: ({ count }) => numberOf(count) },
              { head: 'Connected now', kind: 'end', cell: ({ connected }) => numberOf(connected) },
            ]}
          />
        )}
      </Panel>
      {exempt > 0 && (
        <p className="dim">
          It leaves alone {countOf(exempt, 'pair')} with a connection of their own, or one that was
          stopped.
        </p>
      )}
      {observed.count > 0 && pairs.some(({ to }) => to === null) && (
        <Notice tone="wait" title={`Observed: ${rosterText(observed)}`}>
          Until that ends, a caller that has never been connected gets through with no terms.
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="wait">
          <Written text={warning} />
        </Notice>
      ))}
    </>
  );
}

interface Props {
  onClose: () => void;
  onDone?: (name: string) => void;
}

export function ReviewOffer({ offer, onClose, onDone }: Props & { offer: Offer }): ReactNode {
  const { name, ifVersion, ...terms } = offer;
  return (
    <Review
      operation="setAgreement"
      input={offer}
      title={`Put ${name} in force?`}
      confirm="Put in force"
      trial={useRead('previewAgreement', { name, ifVersion, terms }, { fresh: true })}
      onClose={onClose}
      onDone={(saved) => (announce(`${saved.name} is in force.`), onDone?.(saved.name))}
    >
      {(effect) => <Effect name={name} effect={effect} />}
    </Review>
  );
}

export function ReviewRemoval({ name, onClose, onDone }: Props & { name: string }): ReactNode {
  return (
    <Review
      operation="removeAgreement"
      input={{ name }}
      title={`Remove ${name}?`}
      confirm="Remove"
      danger
      trial={useRead('previewAgreement', { name }, { fresh: true })}
      onClose={onClose}
      onDone={() => (announce(`${name} is removed.`), onDone?.(name))}
    >
      {(effect) => <Effect name={name} effect={effect} />}
    </Review>
  );
}
