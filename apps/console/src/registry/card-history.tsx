import type { Observation } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Pages } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';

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
  return (
    <li>
      <Group gap="xs">
        <b>
          <Written text={version ? `Version ${version}` : 'Card'} />
        </b>
        {!endedAt && <Status value="current" />}
        {compatibility && (
          <Status
            value={compatibility.classification}
            label={`${sentenceOf(compatibility.classification)} change`}
          />
        )}
        <Group ml="auto" className="dim small">
          <Time at={time} />
        </Group>
      </Group>
      <div className="dim small">
        {sentenceOf(provenance)} · {sentenceOf(publication.disclosure_class)} · Signature:{' '}
        {sentenceOf(signature.outcome).toLowerCase()} ·{' '}
        <code title={digest}>{digest.slice(0, 19)}…</code>
      </div>
      {compatibility && compatibility.changes.length > 0 && (
        <ul className="points">
          {compatibility.changes.map(({ kind, path, detail }) => (
            <li key={kind + path + detail}>
              {sentenceOf(kind)} at{' '}
              <code>
                <Written text={path} />
              </code>{' '}
              <span className="dim">
                (<Written text={detail} />)
              </span>
            </li>
          ))}
        </ul>
      )}
      {[
        ...warnings,
        ...(lastCheck?.failure ? [`The last check failed. ${lastCheck.failure}`] : []),
      ].map((warning) => (
        <Notice key={warning} tone="wait">
          <Written text={warning} />
        </Notice>
      ))}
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
