import { TRANSITIONS } from '@handfast/arpa';
import { REASONS } from '@handfast/decision';
import type { Route } from './route.ts';
import { ROUTES } from './routes/index.ts';
import { MAX_QUESTIONS } from './routes/sessions.ts';

/** The tables that the console's page is given, since a browser cannot load the modules they are in. */
export interface ConsoleSetup {
  /** The current one is first. */
  publicUrls: string[];
  routes: Record<keyof typeof ROUTES, Pick<Route, 'method' | 'path'>>;
  reasons: typeof REASONS;
  transitions: typeof TRANSITIONS;
  maxQuestions: number;
}

export function consoleSetupOf(publicUrls: string[]): ConsoleSetup {
  const routes = Object.fromEntries(
    Object.entries<Route>(ROUTES).map(([name, { method, path }]) => [name, { method, path }]),
  ) as ConsoleSetup['routes'];
  return {
    publicUrls,
    routes,
    reasons: REASONS,
    transitions: TRANSITIONS,
    maxQuestions: MAX_QUESTIONS,
  };
}
