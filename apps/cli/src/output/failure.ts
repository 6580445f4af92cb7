import { inspect } from 'node:util';
import { HandfastError, messageOf } from '@handfast/errors';
import { type Command, CommanderError } from 'commander';
import { UsageError } from '../usage.ts';
import { print, printJson, wantsJson } from './print.ts';
import { indented } from './text.ts';

const EXIT = { done: 0, refused: 1, usage: 2 } as const;

/** A message may quote its input, line ends included, so only its first line starts at the margin. */
export function errorLines(message: string): string[] {
  const [sentence = '', ...details] = message.trimEnd().split('\n');
  return [sentence, ...details.flatMap(indented)];
}

function usageMessageOf({ code, message }: CommanderError): string {
  return code === 'commander.help'
    ? 'Name a command. Add --help to see them.'
    : message.replace(/^error: /, '');
}

/** Says why a command ended early, and gives its exit status. */
export async function reportFailure(program: Command, error: unknown): Promise<number> {
  const json = wantsJson(program);

  // Commander has written its own message, or the help or version that was asked for.
  if (error instanceof CommanderError) {
    if (error.exitCode === EXIT.done) return EXIT.done;
    const message = usageMessageOf(error);
    if (json) await printJson({ error: { code: 'invalid_request', message } });
    return EXIT.usage;
  }

  const expected = error instanceof HandfastError;
  await print(errorLines(`error: ${expected ? error.message : inspect(error)}`), process.stderr);
  if (json) {
    const { code, fields } = expected ? error : { code: 'internal', fields: undefined };
    await printJson({ error: { code, message: messageOf(error), fields } });
  }
  return error instanceof UsageError ? EXIT.usage : EXIT.refused;
}
