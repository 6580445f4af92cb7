import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { Route, Router, Switch } from 'wouter';
import { call, type Output, queries, SESSION_KEY } from '../api/client.ts';
import { LIVE_MS, readAgain, SessionContext } from '../api/hooks.ts';
import { RequestError } from '../ui/http.ts';
import { useLastingError } from '../ui/lasting-error.ts';
import { CannotStart } from './banners.tsx';
import { Curtain } from './curtain.tsx';
import { Frame } from './frame.tsx';
import { forgetDestination, SignIn, SignInLanding } from './sign-in.tsx';

type Session = Output<'getSession'>;

async function readSession(): Promise<Session | null> {
  const before = queries.getQueryData<Session | null>(SESSION_KEY);
  try {
    const session = await call('getSession', {});
    if (before === null) readAgain();
    return session;
  } catch (error) {
    if (error instanceof RequestError && error.status === 401) return null;
    throw error;
  }
}

/** What one session read and typed is left in place only for another that has the same reach. */
function isAnother(session: Session, earlier?: Session | null): boolean {
  const reachOf = ({ roles, owners }: Session): string => JSON.stringify([roles, owners]);
  return !!earlier && reachOf(session) !== reachOf(earlier);
}

/** Signing in is offered in place, so the address that was asked for is kept. */
function Gate(): ReactNode {
  const session = useQuery({
    queryKey: SESSION_KEY,
    queryFn: readSession,
    // A sign-in in another window, or the end of an outage, is noticed without a reload.
    refetchInterval: ({ state }) => (state.data ? false : LIVE_MS),
  });
  const { data } = session;
  const failure = useLastingError(session);
  const [last, setLast] = useState(data);
  if (data && data !== last && !isAnother(data, last)) setLast(data);

  // The sign-in may have been in another tab.
  useEffect(() => {
    if (!data) return;
    forgetDestination();
    if (isAnother(data, last)) location.reload();
  }, [data, last]);

  if (last) {
    return (
      <SessionContext value={last}>
        <Curtain isDown={!data || isAnother(data, last)}>
          <Frame />
        </Curtain>
      </SessionContext>
    );
  }
  if (data === null) return <SignIn />;
  return failure && <CannotStart error={failure} />;
}

export function App(): ReactNode {
  return (
    <Router base="/console">
      <Switch>
        <Route path="/sign-in" component={SignInLanding} />
        <Route component={Gate} />
      </Switch>
    </Router>
  );
}
