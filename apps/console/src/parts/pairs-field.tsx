import { Textarea, type TextareaProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { faultInPairs, type Pair, textOfPairs } from './pairs.ts';

interface Props extends TextareaProps {
  initial: Pair[];
  mayRepeat?: boolean;
}

/** A field to be read with `pairsOf`. It holds its form back while a line is not a pair. */
export function PairsField({ initial, mayRepeat, ...field }: Props): ReactNode {
  return (
    <Textarea
      rows={Math.min(Math.max(initial.length, 2), 10)}
      spellCheck={false}
      defaultValue={textOfPairs(initial)}
      onChange={({ target }) => target.setCustomValidity(faultInPairs(target.value, mayRepeat))}
      {...field}
    />
  );
}
