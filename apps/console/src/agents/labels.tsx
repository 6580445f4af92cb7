import './agents.css';
import type { HostedAgent } from '@handfast/contracts';
import { Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Action, SMALL } from '../parts/action.tsx';
import { pathWith } from '../parts/address.ts';
import { Written } from '../ui/text.tsx';
import { labelsOf } from './settings.ts';

type Labelled = Pick<HostedAgent, 'labels'>;

const linesOf = ({ labels }: Labelled): string[] =>
  Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .sort();

/** Each leads to the agents that have it. */
export function LabelLinks({ most, ...agent }: Labelled & { most?: number }): ReactNode {
  const lines = linesOf(agent);
  const shown = lines.slice(0, most);
  return (
    <span className="labels">
      {shown.map((line) => (
        // A filter has commas between its labels, so a value with one is sought by its key.
        <Link
          key={line}
          className="label"
          href={pathWith('/agents', { label: line.replace(/=.*,.*/, '') })}
        >
          <Written text={line} />
        </Link>
      ))}
      {lines.length > shown.length && (
        <span className="dim small">+{lines.length - shown.length}</span>
      )}
    </span>
  );
}

export function LabelsField(agent: Labelled): ReactNode {
  return (
    <Textarea
      name="labels"
      label="Labels"
      defaultValue={linesOf(agent).join('\n')}
      placeholder="tier=front"
      description="One on each line. Agreements and guardrails can choose agents by them."
      classNames={{ input: 'code' }}
      spellCheck={false}
      rows={4}
    />
  );
}

export function EditLabels({ agent: { name, labels } }: { agent: HostedAgent }): ReactNode {
  return (
    <Action
      operation="labelAgent"
      about={{ agent: name }}
      label="Edit labels"
      title={`The labels of ${name}`}
      confirm="Save"
      button={SMALL}
      input={(fields) => ({ labels: labelsOf(fields.labels) })}
      done="The labels are saved."
    >
      <LabelsField labels={labels} />
      <p>
        It joins each agreement that its labels then match. Calls under one that it leaves stop at
        once.
      </p>
    </Action>
  );
}
