import { Button, Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { isRefusal } from './http.ts';
import { useLastingError } from './lasting-error.ts';
import { reasonOf } from './refusal.ts';
import type { Tone } from './status.tsx';
import { Written } from './text.tsx';

interface Titled {
  title?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, children }: Titled & { tone?: Tone }): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      {title && <strong>{title}</strong>}
      {children && <div>{children}</div>}
    </div>
  );
}

/** Why a change was not made. */
export function Refused({ error }: { error: Error | null }): ReactNode {
  const [place, setPlace] = useState<HTMLElement | null>(null);
  return (
    error && (
      <div ref={setPlace}>
        <Notice tone="bad">
          <Written text={reasonOf(error, place?.closest('form'))} />
        </Notice>
      </div>
    )
  );
}

export function Empty({ title, children }: Titled): ReactNode {
  return (
    <div className="blank">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

interface FailureProps {
  error: Error;
  isRetrying?: boolean;
  retry: () => void;
}

export function Failure({ error, isRetrying, retry }: FailureProps): ReactNode {
  return (
    <div className="blank" role="alert">
      <strong>{isRefusal(error) ? 'This cannot be shown' : 'This could not be loaded'}</strong>
      <p>
        <Written text={reasonOf(error)} />
      </p>
      {!isRefusal(error) && (
        <Button variant="default" size="xs" mt="xs" onClick={retry}>
          {isRetrying ? 'Trying again…' : 'Try again'}
        </Button>
      )}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack p="lg" gap="md" role="status" aria-label="Loading" aria-busy>
      {['60%', '85%', '40%'].map((width) => (
        <Skeleton key={width} height={12} width={width} />
      ))}
    </Stack>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Through an outage, what was loaded before stays in view, and is marked as old. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const { data, isFetching, isPlaceholderData, refetch } = query;
  const error = useLastingError(query);
  if (error && (data === undefined || isPlaceholderData || isRefusal(error)))
    return <Failure error={error} isRetrying={isFetching} retry={() => void refetch()} />;
  if (data === undefined) return <Loading />;
  return (
    <>
      {error && (
        <Notice tone="wait" title="This may be out of date">
          <Written text={error.message} />
        </Notice>
      )}
      {children(data)}
    </>
  );
}
