import type { GuardrailVersion } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Action, PRIMARY } from '../parts/action.tsx';
import { Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { type Draft, draftOf, guardedBy, isSame } from './draft.ts';

interface Props {
  name: string;
  draft: Draft;
  /** The version that the editing began from. The save is refused if that is no longer the latest. */
  base?: GuardrailVersion;
  observe: boolean;
  isValid: boolean;
  onSaved: (version: GuardrailVersion) => void;
}

/** Where the version in force is enforced, and the next would not be. */
function unguardedBy({ draft, base, observe }: Props): string | undefined {
  if (!base?.inForce || base.observe) return undefined;
  const [was, will] = [guardedBy(draftOf(base)), guardedBy(draft)];
  if (observe) return was ?? 'any agent';
  return will && will !== was ? (was ?? 'the other agents') : undefined;
}

export function Save(props: Props): ReactNode {
  const { name, draft, base, observe, isValid, onSaved } = props;
  const [agent, unguarded] = [guardedBy(draft), unguardedBy(props)];
  const isInForce = base?.inForce && base.observe === observe && isSame(draft, draftOf(base));
  return (
    <Action
      operation="setGuardrail"
      label={observe ? 'Save and observe' : 'Save and enforce'}
      title={`${observe ? 'Observe' : 'Enforce'} ${name} on ${agent ?? 'all agents'}?`}
      confirm={observe ? 'Observe' : 'Enforce'}
      button={{ ...(!observe && PRIMARY), disabled: !name || !isValid || isInForce }}
      input={() => ({
        name,
        source: draft.source,
        agent: agent ?? null,
        observe,
        ifVersion: base?.inForce ? base.version : 0,
      })}
      onDone={onSaved}
    >
      <p>
        {observe
          ? 'It will deny nothing. The calls that it would deny are marked in the audit record.'
          : 'From now on, a call that it forbids is denied.'}
      </p>
      {unguarded && (
        <Notice tone="wait">
          It will no longer be enforced on <Written text={unguarded} />.
        </Notice>
      )}
    </Action>
  );
}
