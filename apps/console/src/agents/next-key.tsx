import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';

const HOLDERS = [
  { value: 'owner', label: 'Its owner, as now' },
  { value: 'gateway', label: 'The gateway' },
];

/** The field `to`, for the rotation of a key that its owner holds. */
export function NextKeyFields(): ReactNode {
  const [holder, setHolder] = useState('owner');
  return (
    <>
      <NativeSelect
        name={holder === 'gateway' ? 'to' : undefined}
        label="The new key is held by"
        data={HOLDERS}
        value={holder}
        onChange={({ target }) => setHolder(target.value)}
      />
      {holder === 'owner' && (
        <TextInput
          name="to"
          label="New public key"
          required
          placeholder="did:key:…"
          description="The gateway cannot sign with it, so its holder must then sign again."
        />
      )}
    </>
  );
}
