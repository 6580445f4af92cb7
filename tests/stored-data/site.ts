import { freePort } from '@handfast/local-servers';
import { adminOf } from '../support/admin.ts';
import { type Launch, launch, ROOT, run } from '../support/command.ts';

export const FIXTURES = `${ROOT}/tests/stored-data/fixtures`;

/** Ends the name of the folder that holds a version's unfinished work. */
export const UNDER_WAY = '-under-way';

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
  const started = launch(args, { env, bin });
  await started.printed(/Handfast is running/);
  const adminUrl = `http://127.0.0.1:${adminPort}`;
  const publicUrl = `http://127.0.0.1:${port}`;
  return {
    data,
    adminUrl,
    publicUrl,
    ...adminOf(adminUrl, token),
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
    stop: () => started.end('SIGTERM'),
  };
}
