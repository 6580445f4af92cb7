import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');

export interface Launch {
  env?: Record<string, string | undefined>;
  /** Another copy of the command than this checkout's. */
  bin?: string;
  cwd?: string;
  input?: string;
  /** Runs with V8's own settings and two threads, as users do. For a test that puts it under load. */
  optimised?: boolean;
}

/**
 * Most gateways here end before optimising pays off, so only code that is very hot is optimised.
 * Under heavy load that costs more than it saves, so such tests ask for `optimised`.
 * Later versions of V8 have other flags.
 */
const BRIEF_RUN_FLAGS = process.versions.v8.startsWith('11.')
  ? ['--interrupt-budget=4000000', '--wasm-tiering-budget=200000000', '--single-threaded-gc']
  : [];

/** A command is over before work on other threads can pay off, or checking all of Cedar's WASM. */
export const COMMAND_FLAGS =
  BRIEF_RUN_FLAGS.length > 0
    ? [...BRIEF_RUN_FLAGS, '--single-threaded', '--v8-pool-size=1', '--wasm-lazy-validation']
    : [];

/**
 * Whatever the developer has set for a gateway of their own must not reach a test's. Nor do their
 * extra certificates, which can take longer to load than Node itself.
 */
export function cleanEnvironment() {
  const isSetting = (name: string) =>
    /^(HANDFAST_|OTEL_|VAULT_|DATABASE_URL$|NATS_URL$|NODE_EXTRA_CA_CERTS$|HTTPS_PROXY$)/i.test(
      name,
    );
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSetting(name)));
}

/** Starts the built command. */
export function launch(args: string[], { env, bin, cwd, input, optimised }: Launch = {}) {
  const serves = ['up', 'serve'].includes(args[0]);
  const flags = optimised ? [] : serves ? BRIEF_RUN_FLAGS : COMMAND_FLAGS;
  // Each thread loads its own copy of the libraries, which is a quarter of a start.
  const threads = optimised ? {} : { HANDFAST_THREADS: '1' };
  const child = spawn(process.execPath, [...flags, bin ?? `${ROOT}/bin/handfast.js`, ...args], {
    cwd,
    env: { ...cleanEnvironment(), ...threads, ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.end(input);
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  return {
    child,
    output,
    ended,
    end(signal: NodeJS.Signals) {
      child.kill(signal);
      return ended;
    },
    /** Waits for the process to print something, and fails with its output if it ends first. */
    printed: (pattern: RegExp) =>
      new Promise<void>((resolve, reject) => {
        const check = () => pattern.test(output.stdout + output.stderr) && resolve();
        child.stdout.on('data', check);
        child.stderr.on('data', check);
        check();
        void ended.then(() => reject(new Error(`It ended.\n${output.stdout}${output.stderr}`)));
      }),
  };
}

export const run = (args: string[], options?: Launch) => launch(args, options).ended;

/** The libraries in the bundle's files that a process loaded, from its `NODE_DEBUG=esm` output. */
export function librariesIn(debugOutput: string): string[] {
  const files = new Set(debugOutput.match(/file:\/\/\S+\/dist\/\S+?\.js/g));
  const code = [...files].map((file) => readFileSync(new URL(file), 'utf8')).join('\n');
  const markers = code.matchAll(/^\/\/ \S*node_modules\/((?:@.+?\/)?[^/]+)/gm);
  return [...new Set([...markers].map(([, name]) => name))];
}
