import { Button, Divider } from '@mantine/core';
import { useHash } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { call } from '../api/client.ts';
import { useFilters } from '../parts/address.ts';
import { announce } from '../parts/toast.tsx';
import { fetchJson, isOutage } from '../ui/http.ts';
import { useLastingError } from '../ui/lasting-error.ts';
import { Panel, Solo } from '../ui/layout.tsx';
import { Loading, Notice } from '../ui/states.tsx';
import { Copyable } from '../ui/text.tsx';
import { CannotStart } from './banners.tsx';

const SIGN_IN_PATH = '/console/sign-in';
/** The tab keeps where it was going, since a fragment may hold an invitation that is not to be sent. */
const DESTINATION_KEY = 'handfast-destination';

const PROBLEMS = new Map([
  ['no_role', 'You are in no group that has a role here. Ask an admin of this gateway for one.'],
  [
    'sign_in_failed',
    "Signing in did not work. Try again, or ask an admin to look at the gateway's log.",
  ],
]);

export const forgetDestination = (): void => sessionStorage.removeItem(DESTINATION_KEY);

function goOn(): void {
  const destination = sessionStorage.getItem(DESTINATION_KEY) ?? '/console/';
  forgetDestination();
  navigate(destination, { replace: true });
}

/** A link is often opened twice. That should not turn away someone who is signed in. */
async function redeem(code: string): Promise<void> {
  try {
    await fetchJson('/auth/link', { body: { code } });
  } catch (refusal) {
    if (isOutage(refusal)) throw refusal;
    await call('getSession', {}).catch(() => Promise.reject(refusal));
    announce('That link no longer works. You are still signed in as before.');
  }
}

export function SignInMethods({ target }: { target?: '_blank' }): ReactNode {
  const methods = useQuery({
    queryKey: ['methods'],
    queryFn: () => fetchJson<{ oidc: boolean }>('/auth/methods'),
  });
  const failure = useLastingError(methods);
  const login = `/auth/login?return_to=${SIGN_IN_PATH}`;
  return (
    <Panel>
      {failure && <Notice tone="bad">{failure.message}</Notice>}
      {methods.data?.oidc && (
        <>
          <Button component="a" href={login} target={target}>
            Sign in with your organisation
          </Button>
          <Button component="a" href={`${login}&account=another`} target={target} variant="default">
            Use another account
          </Button>
          <Divider label="or" />
        </>
      )}
      <p>Run this where you manage the gateway, and open the one-time link that it prints.</p>
      <Copyable label="Command for a sign-in link" text="handfast console" />
    </Panel>
  );
}

export function SignIn({ problem }: { problem?: string }): ReactNode {
  useEffect(() => {
    const { pathname, search, hash } = location;
    if (pathname.startsWith('/console/') && pathname !== SIGN_IN_PATH)
      sessionStorage.setItem(DESTINATION_KEY, pathname + search + hash);
  }, []);

  return (
    <Solo title="Sign in" small>
      {problem && <Notice tone="bad">{problem}</Notice>}
      <SignInMethods />
    </Solo>
  );
}

/** Where a one-time link leads, and where OpenID Connect ends. */
export function SignInLanding(): ReactNode {
  const [{ error }] = useFilters();
  const [hash] = useHash({ getInitialValueInEffect: false });
  const code = new URLSearchParams(hash.slice(1)).get('code') ?? '';
  // A query, since that is asked again until an outage is over.
  const link = useQuery({
    queryKey: ['link', code],
    queryFn: () => redeem(code).then(() => true),
    enabled: code !== '',
    retry: false,
    gcTime: 0,
  });
  const failure = useLastingError(link);
  const isThrough = code ? link.isSuccess : !error;

  useEffect(() => {
    if (isThrough) goOn();
    else if (code) history.replaceState(null, '', location.pathname + location.search);
  }, [isThrough, code]);

  if (isOutage(failure)) return <CannotStart error={failure} />;
  const problem =
    failure?.message ?? (error && (PROBLEMS.get(error) ?? PROBLEMS.get('sign_in_failed')));
  if (problem) return <SignIn problem={problem} />;
  return (
    <Solo title="Signing you in" small>
      <Loading />
    </Solo>
  );
}
