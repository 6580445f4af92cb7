import { TRANSITIONS } from '@handfast/arpa';
import { REASONS } from '@handfast/decision';
import type { Route } from './route.ts';
import { ROUTES } from './routes/index.ts';

/** The tables that the console's page is given, since a browser cannot load the modules they are in. */
export interface ConsoleSetup {
  publicUrl: string;
  routes: Record<keyof typeof ROUTES, Pick<Route, 'method' | 'path'>>;
  reasons: typeof REASONS;
  transitions: typeof TRANSITIONS;
}

export function consoleSetupOf(publicUrl: string): ConsoleSetup {
  const routes = Object.fromEntries(
    Object.entries<Route>(ROUTES).map(([name, { method, path }]) => [name, { method, path }]),
  ) as ConsoleSetup['routes'];
  return { publicUrl, routes, reasons: REASONS, transitions: TRANSITIONS };
}
