import { Autocomplete, type AutocompleteProps } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { useRead } from '../api/hooks.ts';
import { useFilters } from '../parts/address.ts';
import { countOf } from '../ui/words.ts';

interface Props extends AutocompleteProps {
  /** What it means here if the owner has no agent. */
  ifUnknown?: string;
}

/** Suggests the owners that have agents, and says so if what is typed is none of them. */
export function OwnerInput({
  defaultValue = '',
  description,
  ifUnknown,
  onChange,
  ...props
}: Props): ReactNode {
  const [value, setValue] = useState(defaultValue);
  const [text] = useDebouncedValue(value.trim().toLowerCase(), 200);
  const { data, isPlaceholderData } = useRead('listOwners', { text, limit: 50 }, { keep: true });
  const counts = new Map(data?.items.map(({ name, agents }) => [name, agents]));
  const isUnknown = text && data?.next_cursor === null && !isPlaceholderData && !counts.has(text);
  return (
    <Autocomplete
      data={[...counts.keys()]}
      limit={8}
      renderOption={({ option }) => (
        <span>
          {option.value}&ensp;
          <span className="dim small">{countOf(counts.get(option.value) ?? 0, 'agent')}</span>
        </span>
      )}
      {...props}
      value={value}
      onChange={(typed) => (setValue(typed), onChange?.(typed))}
      description={isUnknown && ifUnknown ? `${text} owns no agent. ${ifUnknown}` : description}
    />
  );
}

export function OwnerFilter(): ReactNode {
  const [{ owner = '' }, change] = useFilters();
  const apply = (text: string): void => {
    if (text.trim().toLowerCase() !== owner) change({ owner: text.trim().toLowerCase() });
  };
  return (
    <OwnerInput
      key={owner}
      size="xs"
      aria-label="Owner"
      placeholder="Any owner"
      defaultValue={owner}
      onChange={(text) => text || apply('')}
      onOptionSubmit={apply}
      onBlur={({ currentTarget }) => apply(currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && apply(currentTarget.value)}
    />
  );
}
