import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Fields } from '../ui/form.tsx';
import { countOf, DAY_MS } from '../ui/words.ts';

export function ExpiryField({ orNever }: { orNever?: boolean }): ReactNode {
  const spans = [1, 7, 30, 90, 365].map((days) => ({
    value: `${days}`,
    label: countOf(days, 'day'),
  }));
  return (
    <NativeSelect
      name="days"
      label="Expires after"
      defaultValue="30"
      data={orNever ? [...spans, { value: '', label: 'Never' }] : spans}
    />
  );
}

export const expiryOf = ({ days }: Fields): string =>
  new Date(Date.now() + Number(days) * DAY_MS).toISOString();
