import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { findAll } from '@handfast/local-servers';

/** For `describe.skipIf`. In CI the programs are required, so their absence fails the run. */
export function lacks(...programs: string[]): boolean {
  const missing = programs.filter((program) => findAll(program).length === 0);
  if (missing.length > 0 && process.env.CI === 'true') {
    throw new Error(`CI needs ${missing.join(', ')} on the PATH.`);
  }
  return missing.length > 0;
}

/** Gives a program's output, and fails with its complaint. */
export const execute = async (program: string, args: string[], options: object = {}) =>
  (await promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options })).stdout;

/** Runs a program until it is stopped. `log` holds what it has written to standard error. */
export function startProgram(program: string, args: string[], options: object = {}) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(child, 'close');
  const started = { log: '', stop: () => (child.kill('SIGKILL'), ended) };
  child.stderr.setEncoding('utf8').on('data', (text) => (started.log += text));
  return started;
}
