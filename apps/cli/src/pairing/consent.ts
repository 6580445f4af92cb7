import { createInterface } from 'node:readline';
import { HandfastError } from '@handfast/errors';
import type { Command } from 'commander';
import { print, wantsJson } from '../output/print.ts';
import { UsageError } from '../usage.ts';

/** Anything but a yes, the end of input and Ctrl-C among it, is a no. */
function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    const abandon = (): void => void process.stderr.write('\n', () => resolve(false));
    terminal.once('close', abandon);
    terminal.question(`${question} [y/N] `, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      terminal.off('close', abandon).close();
    });
  });
}

/** Shows terms, and returns only if the user agrees to them. */
export async function askConsent(command: Command, terms: string[]): Promise<void> {
  // Beside the question, so that the terms are seen even when the bearer goes to a file.
  await print([...terms, ''], process.stderr);
  if (wantsJson(command) || !process.stdin.isTTY || !process.stderr.isTTY) {
    throw new UsageError('Nothing was signed. To sign the terms without being asked, add --yes.');
  }
  if (!(await confirm('Sign these terms?'))) {
    throw new HandfastError('not_permitted', 'You did not accept the terms. Nothing was signed.');
  }
}
