import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Input } from '../api/client.ts';
import type { Fields } from '../ui/form.tsx';

export const SOURCES = { partner: 'From pairing', operator: 'Added here' };

export const addressOf = ({ url = '', key = '' }: Fields): Input<'addWitness'> => ({ url, key });

export function AddressFields({ url, hint }: { url?: string; hint: string }): ReactNode {
  return (
    <>
      <TextInput
        name="url"
        label="URL"
        description={hint}
        defaultValue={url}
        required
        data-autofocus
      />
      <TextInput
        name="key"
        label="Verifier key"
        description="Get it from its operator, by a way that you trust."
        required
      />
    </>
  );
}
