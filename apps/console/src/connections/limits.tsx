import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Fields } from '../ui/form.tsx';
import { NAMES_HINT, namesOf } from './words.ts';

/** The obligations that are only on or off. */
const SWITCHES = {
  require_principal_confirmation: 'Hold each call until it is approved',
  notify_principal: 'Tell the owner of each call',
  require_dpop: "Make the bearer useless without the caller's key",
};

export function LimitFields(): ReactNode {
  return (
    <>
      <div className="pair-of-fields">
        <TextInput name="max" label="Most calls" type="number" min={1} placeholder="No limit" />
        <NativeSelect
          name="window"
          label="In each"
          data={['minute', 'hour', 'day']}
          defaultValue="hour"
        />
      </div>
      <TextInput
        name="redact"
        label="Fields to remove from replies"
        placeholder="None"
        description={NAMES_HINT}
      />
      <div className="stack tight">
        {Object.entries(SWITCHES).map(([name, label]) => (
          <Checkbox key={name} name={name} label={label} />
        ))}
      </div>
    </>
  );
}

export function obligationsOf(fields: Fields): { type: string; params: Record<string, unknown> }[] {
  const { max, window, redact } = fields;
  return [
    ...(max ? [{ type: 'rate_limit', params: { max: Number(max), window } }] : []),
    ...(redact ? [{ type: 'redact_fields', params: { fields: namesOf(redact) } }] : []),
    ...Object.keys(SWITCHES).flatMap((type) => (fields[type] ? [{ type, params: {} }] : [])),
  ];
}
