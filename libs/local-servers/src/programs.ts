import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { lastWords } from './failures.ts';

export interface RunOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> {
  /** Open files for the program to inherit, as descriptors 3 and up. */
  inherit?: number[];
}

/** Runs a program to its end and gives its output. A failure carries its `status`. */
export async function run(
  program: string,
  args: string[],
  { inherit = [], ...options }: RunOptions = {},
): Promise<string> {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe', ...inherit] });
  let output = '';
  let complaints = '';
  child.stdout?.on('data', (chunk) => (output += chunk));
  child.stderr?.on('data', (chunk) => (complaints += chunk));
  const [status] = await once(child, 'close');
  if (status === 0) return output;
  const message = `${basename(program)} failed: ${lastWords(complaints || output)}`;
  throw Object.assign(new Error(message), { status });
}

/** Every copy of a program on PATH, and then in `otherFolders`. */
export function findAll(program: string, otherFolders: string[] = []): string[] {
  return [...(process.env['PATH'] ?? '').split(delimiter), ...otherFolders]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, program))
    .filter((path) => existsSync(path));
}

/** A system tool, which a sparse PATH must not hide. */
export function systemTool(program: string): string {
  return findAll(program, ['/usr/bin', '/bin', '/usr/sbin'])[0] ?? program;
}

/** Empty when there is no such process. */
export function commandLineOf(pid: number): Promise<string> {
  const asked =
    process.platform === 'linux'
      ? readFile(`/proc/${pid}/cmdline`, 'utf8')
      : run(systemTool('ps'), ['-ww', '-o', 'command=', '-p', `${pid}`]);
  return asked.catch(() => '');
}

/** What a server needs of our environment: none of its secrets, and messages in English. */
export function serverEnvironment(): NodeJS.ProcessEnv {
  const { PATH, LD_LIBRARY_PATH } = process.env;
  return { PATH, LD_LIBRARY_PATH, LC_ALL: 'C' };
}
