import type { PairDescription } from '@handfast/contracts';
import { Checkbox, type CheckboxProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { Risk } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';

type Props = CheckboxProps & { scope: PairDescription['scopes'][number]; children?: ReactNode };

export function ScopeChoice({ scope, children, ...checkbox }: Props): ReactNode {
  return (
    <div className="choice stack">
      <Checkbox
        {...checkbox}
        label={
          <>
            <b>
              <Written text={scope.label} />
            </b>
            &ensp;
            <Risk risk={scope.risk} />
          </>
        }
        description={<Written text={scope.description} />}
      />
      {children}
    </div>
  );
}
