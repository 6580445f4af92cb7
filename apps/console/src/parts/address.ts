import { useEffect } from 'react';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import type { Fields } from '../ui/form.tsx';

/** A path in the console, with the members of `query` that are set. */
export function pathWith(path: string, query: Record<string, string | null | undefined>): string {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}

const searches = new Map<string, string>();

/** A page's address as it was last seen, with its filters. */
export const lastAddressOf = (path: string): string => path + (searches.get(path) ?? '');

/** A page's filters are in its address, so that a view can be shared. */
export function useFilters(): [Fields, (changes: Fields) => void] {
  const [path, navigate] = useLocation();
  // The router's own hook decodes once too often, which spoils a DID with a port.
  const search = useSearch();
  const filters: Fields = Object.fromEntries(
    [...new URLSearchParams(search)].filter(([, value]) => value),
  );
  useEffect(() => void searches.set(path, search), [path, search]);
  return [
    filters,
    (changes) => {
      // A list's page means nothing under other filters.
      const isSame = Object.entries(changes).every(
        ([name, to]) => (to || undefined) === filters[name],
      );
      if (!isSame)
        navigate(pathWith(path, { ...filters, page: undefined, ...changes }), { replace: true });
    },
  ];
}
