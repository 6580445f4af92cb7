import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { Route, Router, Switch } from 'wouter';
import { call, type Output, SESSION_KEY } from '../api/client.ts';
import { SessionContext } from '../api/hooks.ts';
import { RequestError } from '../ui/http.ts';
import { Panel, Solo } from '../ui/layout.tsx';
import { Failure } from '../ui/states.tsx';
import { Frame } from './frame.tsx';
import { forgetDestination, SignIn, SignInLanding } from './sign-in.tsx';

function readSession(): Promise<Output<'getSession'> | null> {
  return call('getSession', {}).catch((error: unknown) => {
    if (error instanceof RequestError && error.status === 401) return null;
    throw error;
  });
}

/** Signing in is offered in place, so the address that was asked for is kept. */
function Gate(): ReactNode {
  const { data, error, refetch } = useQuery({ queryKey: SESSION_KEY, queryFn: readSession });
  // The sign-in may have been in another tab.
  useEffect(() => {
    if (data) forgetDestination();
  }, [data]);

  if (data === null) return <SignIn />;
  if (data) {
    return (
      <SessionContext value={data}>
        <Frame />
      </SessionContext>
    );
  }
  return (
    error && (
      <Solo title="The console cannot start" small>
        <Panel flush>
          <Failure error={error} retry={() => void refetch()} />
        </Panel>
      </Solo>
    )
  );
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
