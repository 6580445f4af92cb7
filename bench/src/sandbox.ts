import { execFile, spawn } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 30_000;
const KEPT_OUTPUT = 4_000;

export interface Server {
  name: string;
  /** A script for Node, and its arguments. */
  command: string[];
  env?: NodeJS.ProcessEnv;
  readyUrl: string;
}

/** The user's own settings must neither tune the product nor point the CLI at their gateway. */
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(HANDFAST_|DATABASE_URL$|NATS_URL$)/.test(name),
  ),
);

/** Owns the processes and folders of one run, and undoes them in reverse order. */
export class Sandbox {
  readonly #controller = new AbortController();
  readonly #undo: (() => Promise<unknown>)[] = [];
  readonly #pids = new Map<string, number | undefined>();
  /** Aborts when the run is interrupted or one of its servers ends. */
  readonly signal = this.#controller.signal;

  abort(reason: Error): void {
    this.#controller.abort(reason);
  }

  defer(undo: () => Promise<unknown>): void {
    this.#undo.push(undo);
  }

  async folder(): Promise<string> {
    const path = await mkdtemp(join(tmpdir(), 'handfast-bench-'));
    this.defer(() => rm(path, { recursive: true, force: true, maxRetries: 3 }));
    return path;
  }

  /** Runs a Node script to its end, and gives what it printed. */
  async run(command: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    const options = { env: { ...inherited, ...env }, signal: this.signal };
    return (await promisify(execFile)(process.execPath, command, options)).stdout;
  }

  /** Starts a server in a process of its own, and once it is ready, gives the way to stop it. */
  async serve({ name, command, env, readyUrl }: Server): Promise<() => Promise<void>> {
    this.signal.throwIfAborted();
    // Detached, so that Ctrl-C reaches only the benchmark, which stops its servers in order.
    const child = spawn(process.execPath, command, {
      env: { ...inherited, ...env },
      detached: true,
    });
    this.#pids.set(name, child.pid);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-KEPT_OUTPUT);
      });
    }
    const exited = new Promise((resolve) => child.once('exit', resolve));
    child.once('exit', (code, signal) => {
      if (child.killed) return;
      this.abort(new Error(`${name} ended with ${signal ?? `status ${code}`}.\n${output}`));
    });
    const stop = async (): Promise<void> => {
      child.kill('SIGTERM');
      const overdue = setTimeout(() => process.kill(-child.pid!, 'SIGKILL'), STOP_TIMEOUT_MS);
      await exited;
      clearTimeout(overdue);
    };
    this.defer(stop);

    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await answers(readyUrl))) {
      if (Date.now() > deadline) throw new Error(`${name} did not become ready.\n${output}`);
      await sleep(50, undefined, { signal: this.signal });
    }
    return stop;
  }

  /** The most memory that a running server has had. Linux keeps it, and samples would miss it. */
  async peakMibOf(name: string): Promise<number> {
    const status = await readFile(`/proc/${this.#pids.get(name)}/status`, 'utf8');
    return Math.round(Number(/^VmHWM:\s*(\d+)/m.exec(status)?.[1]) / 1_024);
  }

  async close(): Promise<void> {
    for (const undo of this.#undo.splice(0).reverse()) {
      await undo().catch((error: unknown) => console.error(`Cleaning up: ${String(error)}`));
    }
  }
}

async function answers(url: string): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(2_000) });
    await response.body?.cancel();
    return response.ok;
  } catch {
    return false;
  }
}
