export { type ForwardedRoute, isForwarded, type Finder } from './forward.ts';
export { openApiDocument } from './openapi.ts';
export { plainIssues } from './plain-issues.ts';
export * from './route.ts';
export { ROUTES } from './routes/index.ts';
export { asyncApiDocument } from './asyncapi.ts';
export { type ConsoleSetup, consoleSetupOf } from './console-setup.ts';
export type { Exposed } from './routes/keys.ts';
