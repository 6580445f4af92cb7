import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, ftruncateSync, openSync, renameSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cannotStart, explain, lastWords } from './failures.ts';
import { claimHome, type Home, STOP_TIMEOUT_MS } from './home.ts';
import { freePort } from './ports.ts';
import { type RunOptions, serverEnvironment } from './programs.ts';

/** Recovery after a crash can be slow. */
const START_TIMEOUT_MS = 5 * 60_000;
const PORT_ATTEMPTS = 5;

export interface LocalServer {
  url: string;
  pid: number;
  /** Resolves, with a sentence, only if the server ends without `stop`. */
  exited: Promise<string>;
  stop(): Promise<void>;
}

export interface ServerOptions {
  port?: number;
  /** Hears of slow steps, such as a download. */
  report?: (sentence: string) => void;
}

/** How to run one kind of server, which must stop cleanly on SIGINT. */
export interface Launch extends Pick<RunOptions, 'uid' | 'gid'> {
  command(port: number): string[];
  url(port: number): string;
  /** What it logs when it takes connections. */
  readyLine: string;
  /** A folder that it inherits, open, as descriptor 4. */
  lend?: string;
}

interface Running {
  pid: number;
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** Starts a server that keeps its state in the subfolder of `directory` that bears its name. */
export async function startServer(
  name: string,
  directory: string,
  chosenPort: number | undefined,
  prepare: (home: Home) => Promise<Launch>,
): Promise<LocalServer> {
  const home = await claimHome(resolve(directory, name.toLowerCase()));
  const log = join(home.path, 'server.log');
  try {
    const launch = await prepare(home);
    for (let attempt = 1; ; attempt += 1) {
      const port = chosenPort || (await freePort());
      const running = await spawnServer(home, launch, port, log);
      if (await becomesReady(running, log, launch.readyLine)) {
        return supervise(name, running, home, launch.url(port), log);
      }
      await running.stop();
      const output = await readFile(log, 'utf8');
      if (!/address already in use/i.test(output)) {
        throw cannotStart(`${name} did not start. Its log, ${log}, ends: ${lastWords(output)}`);
      }
      if (chosenPort || attempt === PORT_ATTEMPTS) {
        throw cannotStart(`${name} cannot start, because port ${port} is in use.`);
      }
    }
  } catch (error) {
    await home.release();
    throw explain(`start ${name} in ${home.path}`, error);
  }
}

async function spawnServer(
  home: Home,
  launch: Launch,
  port: number,
  log: string,
): Promise<Running> {
  if (existsSync(log)) renameSync(log, `${log}.1`);
  const output = openSync(log, 'a', 0o600);
  const lent = launch.lend ? [openSync(launch.lend, 'r')] : [];
  ftruncateSync(home.pidFile);
  // The child records its own id, so there is no moment at which our death would hide it.
  const child = spawn('/bin/sh', ['-c', 'echo $$ >&3; exec "$0" "$@"', ...launch.command(port)], {
    // Ctrl-C signals our whole process group, and the services need their servers while they stop.
    detached: true,
    stdio: ['ignore', output, output, home.pidFile, ...lent],
    cwd: '/',
    env: serverEnvironment(),
    uid: launch.uid,
    gid: launch.gid,
  });
  for (const file of [output, ...lent]) closeSync(file);
  await once(child, 'spawn');

  const interrupt = (): void => void child.kill('SIGINT');
  process.on('exit', interrupt);
  const ended = once(child, 'exit').then(([status, signal]) => {
    process.off('exit', interrupt);
    return signal ? `signal ${signal}` : `status ${status}`;
  });
  async function stop(): Promise<void> {
    interrupt();
    const overdue = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await ended;
    clearTimeout(overdue);
  }
  return { pid: child.pid as number, ended, stop };
}

async function becomesReady({ ended }: Running, log: string, readyLine: string): Promise<boolean> {
  const deadline = performance.now() + START_TIMEOUT_MS;
  let hasEnded = false;
  void ended.then(() => (hasEnded = true));
  while (!hasEnded && performance.now() < deadline) {
    if ((await readFile(log, 'utf8')).includes(readyLine)) return true;
    await sleep(10);
  }
  return false;
}

function supervise(
  name: string,
  running: Running,
  home: Home,
  url: string,
  log: string,
): LocalServer {
  let stopping: Promise<void> | undefined;
  const released = running.ended.then(() => home.release());
  const exited = new Promise<string>((report) => {
    void Promise.all([running.ended, released]).then(([how]) => {
      if (!stopping) report(`${name} stopped unexpectedly (${how}). Its log is ${log}.`);
    });
  });
  const stop = (): Promise<void> => (stopping ??= running.stop().then(() => released));
  return { url, pid: running.pid, exited, stop };
}
