import { freePort } from '@handfast/local-servers';
import { adminOf } from '../support/admin.ts';
import { type Launch, launch, ROOT, run } from '../support/command.ts';
import { until } from '../support/until.ts';

export const FIXTURES = `${ROOT}/tests/stored-data/fixtures`;

/** Ends the name of the folder that holds a version's unfinished work. */
export const UNDER_WAY = '-under-way';

export const FAR_OFF = '2999-01-01T00:00:00.000Z';

/** Data at rest names hosts that are gone, so the gateway asks none of its own accord. */
export const AT_REST = {
  HANDFAST_CARD_CHECK_INTERVAL: 'off',
  HANDFAST_OBSERVE_INTERVAL: 'off',
  HANDFAST_REVOCATION_POLL: 'off',
  HANDFAST_WITNESS_INTERVAL: 'off',
};

export type Site = Awaited<ReturnType<typeof startSite>>;

/**
 * `handfast up` with the secrets that its folder holds. Data is tied to its public URL, so that is
 * a name which nothing resolves, and the ports can be any.
 */
export async function startSite(data: string, token: string, { env: settings, bin }: Launch = {}) {
  const [port, adminPort] = [await freePort(), await freePort()];
  const env = {
    HANDFAST_PUBLIC_URL: 'https://gateway.invalid',
    HANDFAST_TASK_RETENTION: 'off',
    ...settings,
  };
  const args = ['up', '--data', data, '--port', `${port}`, '--admin-port', `${adminPort}`];
  async function start(changed: Record<string, string> = {}) {
    const launched = launch(args, { env: { ...env, ...changed }, bin });
    await launched.printed(/Handfast is running/);
    return launched;
  }
  let started = await start();
  const adminUrl = `http://127.0.0.1:${adminPort}`;
  const publicUrl = `http://127.0.0.1:${port}`;
  const admin = adminOf(adminUrl, token);
  return {
    data,
    token,
    adminUrl,
    publicUrl,
    ...admin,
    target: (agent: string, bearer: string) => ({
      baseUrl: `${publicUrl}/id/${agent}/`,
      bearer,
    }),
    /** Runs a command that must succeed, and gives what it printed. */
    async run(...words: string[]) {
      const { status, stdout, stderr } = await run(words, {
        env: { ...settings, HANDFAST_DATA: data },
        bin,
      });
      if (status !== 0) throw new Error(`handfast ${words.join(' ')}: ${stdout}${stderr}`);
      return stdout;
    },
    /** Waits until the ledger holds a record of each type. */
    async recorded(...types: string[]) {
      for (const wanted of types)
        await until(`the ledger holds ${wanted}`, async () =>
          (await admin.records()).some(({ type }) => type === wanted),
        );
    },
    async restart(changed: Record<string, string>) {
      await started.end('SIGTERM');
      started = await start(changed);
    },
    stop: () => started.end('SIGTERM'),
  };
}
