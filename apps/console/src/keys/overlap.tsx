import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Fields } from '../ui/form.tsx';

const OVERLAPS = [
  { value: '86400', label: 'For 24 hours' },
  { value: '604800', label: 'For 7 days' },
  { value: '0', label: 'Not at all' },
];

export function OverlapField(): ReactNode {
  return <NativeSelect name="overlapSeconds" label="The old keys stay valid" data={OVERLAPS} />;
}

export const overlapOf = ({ overlapSeconds = '0' }: Fields): { overlapSeconds: number } => ({
  overlapSeconds: Number(overlapSeconds),
});
