import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';

// Each line lists all that is running: Postgres, which must take its backends along, and the rest.
const SCRIPT = `
  while read -r first rest; do postgres=$first others=$rest; done
  [ -z "$others" ] || kill -KILL $others
  [ "$postgres" = none ] || kill -QUIT "$postgres"
  rm -rf "$0" || { sleep 2; rm -rf "$0"; }`;

export type Reaper = ReturnType<typeof startReaper>;

/**
 * Ends a run's processes, frozen or not, and removes its folder. It acts when its input closes, and
 * so also when the run itself is killed.
 */
export function startReaper(folder: string) {
  const shell = spawn('/bin/sh', ['-c', SCRIPT, folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = once(shell, 'exit');
  const children = new Set<ChildProcess>();
  let postgres: number | undefined;

  function tell() {
    const pids = [postgres ?? 'none', ...[...children].map(({ pid }) => pid)];
    if (shell.stdin.writable) shell.stdin.write(`${pids.join(' ')}\n`);
  }
  tell();

  return {
    adopt(child: ChildProcess) {
      if (!shell.stdin.writable) child.kill('SIGKILL');
      children.add(child.on('exit', () => (children.delete(child), tell())));
      tell();
    },
    adoptPostgres(pid: number | undefined) {
      postgres = pid;
      tell();
    },
    async reap() {
      shell.stdin.end();
      await ended;
    },
  };
}
