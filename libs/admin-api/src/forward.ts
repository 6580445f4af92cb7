import type { JsonObject } from '@handfast/a2a';
import type { Viewer } from '@handfast/arpa';
import type {
  Contract,
  EvaluateAuthority,
  HostedAgent,
  Registration,
  RequestOf,
} from '@handfast/contracts';
import type { z } from 'zod';
import type { InputFrom, Route } from './route.ts';

/** How ingress finds what a request names. An agent is named by its name, DID or registry id. */
export interface Finder {
  registrationOf(agent: string): Promise<Registration>;
  hosted(agent: string): Promise<HostedAgent>;
  /** A DID need not be registered here. */
  didOf(agent: string): Promise<string>;
  /** An unknown name comes back as it is, to be answered as an agent that the asker may not see. */
  didOrAsGiven(agent: string): Promise<string>;
  /** The input with its `agent`, if it has one, given by the DID under which that is registered. */
  withDid<Input extends { agent?: string | null }>(input: Input): Promise<Input>;
  /** A mistyped id must not read as a connection on which nothing happened. */
  assertKnown(connectionId: string | undefined): Promise<void>;
  /** Policy is told only of agents that the asker sees, so a hidden one is answered as an unknown one. */
  evaluationOf(sent: JsonObject, viewer: Viewer): Promise<RequestOf<typeof EvaluateAuthority>>;
}

type RequestMaker<Input, C extends Contract> = (
  input: Input,
  find: Finder,
  asker: NonNullable<Viewer>,
) => RequestOf<C> | Promise<RequestOf<C>>;

/** A route that ingress serves from the table alone, with one request on the bus. */
export interface ForwardedRoute extends Route {
  contract: Contract;
  request?: RequestMaker<object, Contract>;
}

/** `request` may be left out only where the input, with its actor, is the contract's request. */
type Making<Input, C extends Contract> =
  Input extends RequestOf<C>
    ? { request?: RequestMaker<Input, C> }
    : { request: RequestMaker<Input, C> };

type Description = Omit<Route, 'input' | 'output'>;

export type Forwarded<Input extends z.ZodObject, C extends Contract> = Description & {
  input: Input;
  output: C['reply'];
};

/** A route whose answer is the reply to `contract`. */
export function forwardTo<C extends Contract, Input extends z.ZodObject>(
  contract: C,
  route: Description & { input: Input } & NoInfer<Making<InputFrom<Input>, C>>,
): Forwarded<Input, C> {
  const forwarded = { ...route, contract, output: contract.reply };
  return forwarded;
}

export const isForwarded = (route: Route): route is ForwardedRoute => 'contract' in route;

/** For a list's filter, in which a mistyped connection or agent must not give an empty list. */
export async function checkedFilter<Filter extends { connection?: string; agent?: string }>(
  filter: Filter,
  find: Finder,
): Promise<Filter> {
  await find.assertKnown(filter.connection);
  return find.withDid(filter);
}
