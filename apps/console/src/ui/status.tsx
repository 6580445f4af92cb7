import type { ReactNode } from 'react';
import { sentenceOf } from './words.ts';

export type Tone = 'good' | 'wait' | 'bad';

const TONES: Record<Tone, string> = {
  good: 'active allowed approved compatible completed consistent current healthy low valid verified',
  wait: 'auth_required held indeterminate input_required key_unknown medium observed offline pending pending_assurance proposed restricted silent submitted suspended under_investigation unsigned waiting working',
  bad: 'behind breaking compromised critical denied failed failing forked high invalid quarantined refused rejected revoked',
};

const toneOf = (value: string): Tone | undefined =>
  (Object.keys(TONES) as Tone[]).find((tone) => TONES[tone].split(' ').includes(value));

/** A state, in the colour that it has wherever it is shown. */
export function Status({ value, label }: { value: string; label?: string }): ReactNode {
  return (
    <span className="status" data-tone={toneOf(value)}>
      {label ?? sentenceOf(value)}
    </span>
  );
}

export function Risk({ risk }: { risk: string }): ReactNode {
  return <Status value={risk} label={`${sentenceOf(risk)} risk`} />;
}
