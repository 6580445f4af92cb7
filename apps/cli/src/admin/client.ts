import type { ArgumentsOf, OutputOf, ROUTES } from '@handfast/admin-api';

export type RouteName = keyof typeof ROUTES;
export type Arguments<Name extends RouteName> = ArgumentsOf<(typeof ROUTES)[Name]>;
export type Output<Name extends RouteName> = OutputOf<(typeof ROUTES)[Name]>;

/** Calls the admin API. The route table loads only now, so that help need not wait for it. */
export async function call<Name extends RouteName>(
  name: Name,
  given: Arguments<Name>,
): Promise<Output<Name>> {
  const [{ ROUTES }, { exchange }] = await Promise.all([
    import('@handfast/admin-api'),
    import('./exchange.ts'),
  ]);
  return (await exchange(ROUTES[name], given)) as Output<Name>;
}
