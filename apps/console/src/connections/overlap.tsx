import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { spanOf } from '../ui/words.ts';

const USUAL = [3_600, 86_400, 7 * 86_400];

interface Props {
  /** What an overlap of 0 means here. */
  none: string;
  seconds?: number;
}

export function OverlapField({ none, seconds = 0 }: Props): ReactNode {
  const choices = [...new Set([0, ...USUAL, seconds])].sort((one, other) => one - other);
  return (
    <NativeSelect
      name="overlapSeconds"
      label="The old bearer stops"
      defaultValue={seconds}
      data={choices.map((value) => ({
        value: `${value}`,
        label: value === 0 ? none : `${spanOf(value)} later`,
      }))}
    />
  );
}
