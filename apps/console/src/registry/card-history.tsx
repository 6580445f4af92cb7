import type { Observation } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Action, SMALL } from '../parts/action.tsx';
import { Pages } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { Snapshot, ValueChange } from './snapshot.tsx';

function Changes({ of }: { of: NonNullable<Observation['compatibility']> }): ReactNode {
  const { changes, previous_digest: before, current_digest: after } = of;
  return (
    changes.length > 0 && (
      <ul className="points">
        {changes.map(({ kind, path, detail }) => (
          <li key={kind + path + detail}>
            {sentenceOf(kind)} at{' '}
            <code>
              <Written text={path} />
            </code>
            {kind === 'value_changed' ? (
              <ValueChange member={path.slice(1)} before={before} after={after} />
            ) : (
              <span className="dim">
                {' '}
                (<Written text={detail} />)
              </span>
            )}
          </li>
        ))}
      </ul>
    )
  );
}

function Unpublish({ id }: { id: string }): ReactNode {
  return (
    <Action
      operation="withdrawPublication"
      about={{ id }}
      label="Unpublish"
      title="Unpublish this card?"
      danger
      button={SMALL}
      done="The card is unpublished."
    >
      <p>
        It leaves the registry's lists, with the cards that it replaced. Nothing is deleted, and no
        call is stopped.
      </p>
    </Action>
  );
}

function Observed({
  publication,
  compatibility,
  signature,
  warnings,
  lastCheck,
  endedAt,
  provenance,
}: Observation): ReactNode {
  const { representation_version: version, observed_at: time, card_digest: digest } = publication;
  const isSame = compatibility?.previous_digest === digest;
  // The gateway publishes the others itself, and would do so again.
  const canWithdraw = !endedAt && (provenance === 'fetched' || provenance === 'supplied');
  return (
    <li>
      <Group gap="xs">
        <b>
          <Written text={version ? `Version ${version}` : 'Card'} />
        </b>
        {!endedAt && <Status value="current" />}
        {isSame && <Status value="same" label="The same card" />}
        {compatibility && !isSame && (
          <Status
            value={compatibility.classification}
            label={`${sentenceOf(compatibility.classification)} change`}
          />
        )}
        <Group ml="auto" className="dim small">
          <Time at={time} />
        </Group>
        {canWithdraw && <Unpublish id={publication.publication_id} />}
      </Group>
      <div className="dim small">
        {sentenceOf(provenance)} · {sentenceOf(publication.disclosure_class)} · Signature:{' '}
        {sentenceOf(signature.outcome).toLowerCase()} ·{' '}
        <code title={digest}>{digest.slice(0, 19)}…</code>
      </div>
      {compatibility && <Changes of={compatibility} />}
      {[
        // The gateway writes a hosted agent's card, and keeps its older names on purpose.
        ...(provenance === 'hosted' ? [] : warnings),
        ...(lastCheck?.failure ? [`The last check failed. ${lastCheck.failure}`] : []),
      ].map((warning) => (
        <Notice key={warning} tone="wait">
          <Written text={warning} />
        </Notice>
      ))}
      <Snapshot digest={digest} />
    </li>
  );
}

export function CardHistory({ agent }: { agent: string }): ReactNode {
  return (
    <Panel title="Card history" flush>
      <Pages
        operation="listObservations"
        input={{ agent }}
        size={10}
        empty={<Empty title="No card has been published" />}
      >
        {(observations) => (
          <ol className="timeline padded">
            {observations.map((observation) => (
              <Observed key={observation.publication.publication_id} {...observation} />
            ))}
          </ol>
        )}
      </Pages>
    </Panel>
  );
}
