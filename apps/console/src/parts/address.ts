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

/** A page's filters are in its address, so that a view can be shared. */
export function useFilters(): [Fields, (changes: Fields) => void] {
  const [path, navigate] = useLocation();
  // The router's own hook decodes once too often, which spoils a DID with a port.
  const filters: Fields = Object.fromEntries(
    [...new URLSearchParams(useSearch())].filter(([, value]) => value),
  );
  return [
    filters,
    (changes) => navigate(pathWith(path, { ...filters, ...changes }), { replace: true }),
  ];
}
