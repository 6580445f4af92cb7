import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFilters } from '../parts/address.ts';
import { useTyped } from '../parts/filters.tsx';
import { instantOf, localOf } from './times.ts';

interface Props {
  name: string;
  label: string;
}

/** The address holds an instant, so that it means the same in any time zone. */
export function TimeFilter({ name, label }: Props): ReactNode {
  const [filters, change] = useFilters();
  return (
    <TextInput
      size="xs"
      type="datetime-local"
      aria-label={label}
      leftSection={<span className="dim">{label}</span>}
      leftSectionWidth={54}
      miw={230}
      value={localOf(filters[name])}
      onChange={({ target }) => change({ [name]: instantOf(target.value) })}
    />
  );
}

/** For a value that means nothing until all of it is typed. */
export function WholeFilter({ name, label, hint }: Props & { hint: string }): ReactNode {
  const [text, type, apply] = useTyped(name);
  return (
    <TextInput
      type="search"
      size="xs"
      w={206}
      aria-label={label}
      placeholder={hint}
      value={text}
      onChange={({ target }) => (type(target.value), target.value || apply(''))}
      onBlur={() => apply(text)}
      onKeyDown={({ key }) => key === 'Enter' && apply(text)}
    />
  );
}
