import type { RuntimeHealth } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';

export const HEALTHS: RuntimeHealth['status'][] = ['failing', 'offline', 'healthy', 'unknown'];

const FAILURES: Partial<Record<string, string>> = {
  runtime_unreachable: 'The runtime could not be reached.',
  runtime_unauthorized: "The runtime refused the gateway's credential.",
  runtime_error: 'The runtime answered with an error.',
  runtime_invalid: 'The runtime gave no valid answer.',
  runtime_timeout: 'The runtime did not finish in time.',
  outcome_unknown: 'Contact with the runtime was lost, so the outcome is unknown.',
  reply_too_large: "The runtime's reply was over the limit on size.",
  task_too_large: 'The task grew past the limit on size.',
  not_delivered: 'The gateway met a fault before it could deliver.',
};

/** The reason with which a delivery failed, as a sentence. */
export const whyFailing = (code: string): string => FAILURES[code] ?? `${sentenceOf(code)}.`;

export const healthLabelOf = (status: string): string =>
  status === 'unknown' ? 'Not called yet' : sentenceOf(status);

export function Health({ status }: { status: string }): ReactNode {
  return <Status value={status} label={healthLabelOf(status)} />;
}

/** `children` say where to learn more. */
export function HealthNotice({
  health,
  children,
}: {
  health: RuntimeHealth;
  children: ReactNode;
}): ReactNode {
  const { status, failure, lastContactAt } = health;
  if (status === 'offline')
    return (
      <Notice tone="wait" title="No worker is asking for tasks">
        Tasks wait until one does, or until they time out.
      </Notice>
    );
  return (
    status === 'failing' &&
    failure && (
      <Notice tone="bad" title={whyFailing(failure)}>
        That was the last delivery, {lastContactAt && <Time at={lastContactAt} />}. The next one
        that works clears this. {children}
      </Notice>
    )
  );
}
