/** An agent's base URL: on its own host, under its name, and for each of its peers. */
const BASES = ['', '/id/:name', '/id/:name/peers/:peer'];
/** How HTTP+JSON's paths begin. A base URL has other things under it, so these are spelt out. */
const RESOURCES = ['message*', 'tasks*', 'extendedAgentCard', 'card'].flatMap((resource) => [
  resource,
  `v1/${resource}`,
]);

// The card names `a2a`. Some clients never read that, and call the base URL that they were given.

export const JSON_RPC_ROUTES: string[] = BASES.flatMap((base) => [`${base}/a2a`, base || '/']);

/** Each route of HTTP+JSON, with the route of the interface that it is under. */
export const HTTP_JSON_ROUTES: ReadonlyMap<string, string> = new Map(
  BASES.flatMap((base): [string, string][] => [
    [`${base}/a2a/*`, `${base}/a2a`],
    ...RESOURCES.map((resource): [string, string] => [`${base}/${resource}`, base]),
  ]),
);

export const isA2aRoute = (route: string): boolean =>
  JSON_RPC_ROUTES.includes(route) || HTTP_JSON_ROUTES.has(route);
