import { stringifyJson } from '@handfast/json/exact-numbers';
import type { Command } from 'commander';
import { escapeLines } from './escape.ts';

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals<{ json?: boolean }>().json === true;
}

/** Escapes each line, and resolves once all of them have left the process. */
export function print(lines: string[], stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  return new Promise((resolve) => stream.write(`${escapeLines(lines)}\n`, () => resolve()));
}

export function printJson(value: unknown): Promise<void> {
  return print(stringifyJson(value, 2).split('\n'));
}

/** Prints a command's result: as it is for `--json`, else as the lines that `describe` gives. */
export function printResult<Result>(
  command: Command,
  result: Result,
  describe: (result: Result) => string[],
): Promise<void> {
  return wantsJson(command) ? printJson(result) : print(describe(result));
}

/** A reader such as `head` may leave before the end, and that is no failure. */
export function ignoreClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
}
