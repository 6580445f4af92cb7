import { type Assertion, expect, vi } from 'vitest';

type Matchers = { [Name in keyof Assertion]: (...expected: any[]) => Promise<void> };

/** Like `expect.poll`, which loses track of its test when tests run concurrently. */
export function eventually(read: () => unknown, { timeout = 30_000, message = '' } = {}) {
  const matchers = (isNegated: boolean): any =>
    new Proxy(
      {},
      {
        get: (_, name) =>
          name === 'not'
            ? matchers(true)
            : (...expected: unknown[]) =>
                vi.waitFor(
                  async () => {
                    // oxlint-disable-next-line vitest/valid-expect -- the matcher is called below
                    const assertion: any = expect(await read(), message);
                    (isNegated ? assertion.not : assertion)[name](...expected);
                  },
                  { timeout, interval: 150 },
                ),
      },
    );
  return matchers(false) as Omit<Matchers, 'not'> & { not: Matchers };
}
